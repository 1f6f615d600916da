import pytest

from halver.documents.review.pdf_matching import Candidate, PdfMatcher

TRIAL = "Efficacy of naproxen in knee osteoarthritis"
MATCHER = PdfMatcher(
    [
        Candidate(0, TRIAL, "10.1000/Knee.1"),
        Candidate(1, f"{TRIAL}: a five-year follow-up", "10.1000/knee.12"),
        Candidate(2, "Gastric ulcers in Ménière’s disease after ibuprofen", ""),
        Candidate(3, "Pain", "10.1016/S0140-6736(05)1-2"),
        Candidate(4, "Annual report of the joint registry", ""),
        Candidate(5, "Annual report of the joint registry", ""),
    ]
)


@pytest.mark.parametrize(
    ("name", "page", "record", "possible"),
    [
        ("10.1000_knee.1.pdf", "", 0, {0}),
        ("10.1000%2Fknee.12 (1).pdf", "", 1, {1}),
        ("10.1000_knee.123.pdf", "", None, set()),
        ("Ito - 2020 - Gastric ulcers in Menieres disease af.pdf", "", 2, {2}),
        ("Pain.PDF", "", 3, {3}),
        ("a.pdf", "Lancet (https://doi.org/10.1016/s0140-6736(05)1-2).", 3, {3}),
        ("a.pdf", "EFﬁCACY OF NAPROXEN IN\r\nKNEE OSTEO-\r\nARTHRITIS", 0, {0}),
        ("a.pdf", f"{TRIAL}\nA five-year follow-up", 1, {1}),
        ("a.pdf", f"{TRIAL} doi:10.1000/knee.1, see also 10.1000/knee.12", 0, {0}),
        ("a.pdf", f"See editorial, 10.1000/ed.3 {TRIAL} doi:10.1000/knee.1", 0, {0}),
        ("a.pdf", f"{TRIAL} 1. Ito, 10.1000/knee.12. Page 1, doi:10.1000/knee.1", 0, {0}),
        ("a.pdf", "Another paper. 1. Ito, 10.1000/knee.1. Page 1, doi:10.1000/x.9", None, {0}),
        ("a.pdf", f"Correction to: {TRIAL}, 10.1000/knee.1 doi:10.1000/erratum.7", None, {0}),
        ("a.pdf", "Pain is common.", None, set()),
        ("a.pdf", f"doi:10.1000/erratum.7 Correction to: {TRIAL}, 10.1000/knee.1", None, {0}),
        ("a.pdf", "Annual report of the joint registry", None, {4, 5}),
        ("10.1000_knee.12.pdf", "doi:10.1000/knee.1", None, {0, 1}),
        (f"{TRIAL}.pdf", "", None, {0, 1}),  # it may have been cut short
    ],
)
def test_a_file_is_matched_only_where_every_sign_agrees(name, page, record, possible):
    assert MATCHER.match(name, page) == (record, possible)
