"""Imports made-up tables, several at once."""

from halver.formats.options import ReadOptions
from halver.importing.opened import open_file
from halver.importing.plan import LabelPlan
from halver.importing.run import import_files
from tests.support.corpus import write_csv

OIL = "Oil prices and the decisions of refiners in winter"
RAIN = "Rainfall and the wheat harvest in Kansas"
HEADER = ("id", "title", "abstract", "year", "doi")
SCOPUS = [
    HEADER,
    ("s1", OIL, "", "2019", "10.1000/OIL"),
    ("s2", RAIN, "Rain helps wheat.", "2020", ""),
]
PUBMED = [
    HEADER,
    ("p1", f"{OIL}.", "Refiners wait for spring.", "2019", "https://doi.org/10.1000/oil"),
    ("p2", RAIN.replace("Rainfall", "Rainfal").upper(), "Rain is good.", "2021", "10.1000/rain"),
    ("p3", "A poster on something else entirely", "Sugar.", "2019", "10.1000/oil"),
]


def add_tables(study, *tables, label=None, **label_plan):
    """As the files 0.csv, 1.csv and so on."""
    paths = [write_csv(study.folder / f"{n}.csv", rows) for n, rows in enumerate(tables)]
    files = [open_file(path, ReadOptions(header_line=1), label=label) for path in paths]
    return import_files(study.workspace, files, "news", LabelPlan(**label_plan))
