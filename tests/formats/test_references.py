import pytest

from halver.formats.references import Reference, holds_references, reference_of


@pytest.mark.parametrize(
    "cells",
    [
        {"title": "CO2 and naïve T-cells.", "year": "2019", "doi": "10.1000/AB(1)"},
        {"Article Title": "CO<sub>2</sub> and Naive T cells", "Publication Year": 2019}
        | {"DOI": "https://doi.org/10.1000/ab%281%29"},
        {"TI": "[CO₂ and  naïve T–cells]", "PY": "2019/05//", "DI": "doi: 10.1000/ab(1)."},
    ],
)
def test_databases_spell_one_reference_differently(cells):
    assert reference_of(cells) == Reference("10.1000/ab(1)", "co2 and naive t cells", "2019")


def test_other_scripts_keep_their_marks():
    first, second = (reference_of({"title": title, "year": ""}) for title in ("काम", "कम"))
    assert first != second


@pytest.mark.parametrize(
    "cells", [{"text": "a"}, {"title": "A title"}, {"title": " ", "doi": "n/a", "year": "2019"}]
)
def test_row_with_nothing_to_go_by_is_no_reference(cells):
    assert reference_of(cells) is None


def test_database_export_holds_references_but_film_reviews_do_not(opened):
    assert holds_references(opened("Title,Year,DOI\nA title,2019,10.1000/a\n").columns)
    assert not holds_references(opened("title,year,review\nA film,2019,Too long\n").columns)
