import pytest

from halver.formats.references.fields import holds_references, reference_of

RIS = {"title": "Wrens", "authors": "Li, B.; Roy, C.", "year": "2019", "doi": "10.1000/a(1)"}
RIS |= {"TY": "JOUR", "T2": "", "JF": "Field Notes", "VL": "63", "IS": "2", "SP": "100-9"}
RIS |= {"AN": "123", "DP": "NLM", "KW": "birds\nHalver label: included"}
PUBMED_TABLE = {"PMID": "123", "Title": "Wrens", "Authors": "Li B, Roy C", "Keywords": "birds"}
PUBMED_TABLE |= {"Citation": "Field Notes. 2019 Feb;63(2):100-9. doi", "DOI": "10.1000/a(1)."}
OPENALEX = {"display_name": "Wrens", "doi": "https://doi.org/10.1000/a%281%29"}
OPENALEX |= {"authorships": [{"author": {"display_name": name}} for name in ("B Li", "C Roy")]}
OPENALEX |= {"publication_year": 2019, "primary_location.source.display_name": "Field Notes"}
OPENALEX |= {"biblio.volume": "63", "biblio.issue": "2", "biblio.first_page": "100"}
OPENALEX |= {"biblio.last_page": "109", "ids.pmid": "https://pubmed.ncbi.nlm.nih.gov/123"}
OPENALEX |= {"keywords": [{"display_name": "birds", "score": 1}]}


@pytest.mark.parametrize("cells", [RIS, PUBMED_TABLE, OPENALEX])
def test_every_source_gives_the_same_record(cells):
    found = reference_of(cells)
    assert (found.title, len(found.authors), found.year) == ("Wrens", 2, "2019")
    assert (found.journal, found.volume, found.issue) == ("Field Notes", "63", "2")
    assert (found.pages, found.doi, found.pmid) == ("100–109", "10.1000/a(1)", "123")
    assert found.keywords == ["birds"]


def test_links_lead_only_to_the_two_resolvers():
    found = reference_of({"title": "A", "doi": 'javascript:10.1000/a"><b>#?', "pmid": "1/../x"})
    assert (found.doi_link, found.pmid_link) == ("https://doi.org/10.1000/a%22%3E%3Cb%3E%23%3F", "")


def test_another_databases_accession_number_is_no_pmid():
    assert reference_of(RIS | {"DP": "EBSCOhost"}).pmid == ""


@pytest.mark.parametrize("text", ["[No abstract available]", "Abstract not available.", "N/A"])
def test_a_placeholder_is_no_abstract(text):
    assert reference_of({"title": "A", "abstract": text}).abstract == ""
    assert reference_of({"title": "A", "abstract": "No abstract art sold."}).abstract


@pytest.mark.parametrize(
    "cells", [{"text": "a"}, {"title": "A film", "year": "2019"}, {"title": " ", "doi": "n/a"}]
)
def test_row_with_nothing_to_go_by_is_no_reference(cells):
    assert reference_of(cells) is None


def test_database_export_holds_references_but_film_reviews_do_not(opened):
    assert holds_references(opened("Title,Year,DOI\nA title,2019,10.1000/a\n").columns)
    assert not holds_references(opened("title,year,review\nA film,2019,Too long\n").columns)


def test_a_list_that_was_saved_as_text_gives_its_items():
    cells = {"title": "A", "authors": """['Li, B', "O'Neil, C"]""", "keywords": "[]x"}
    assert reference_of(cells).authors == ["Li, B", "O'Neil, C"]
