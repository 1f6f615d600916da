"""The first bytes and the name endings by which kinds of file are told apart."""

GZIP = b"\x1f\x8b"
ZIPS = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
PARQUET = b"PAR1"
PDF = b"%PDF-"

CSV_ENDINGS = (".csv", ".tsv", ".tab")
JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
TEXT_ENDINGS = (".txt", ".text")
WORKBOOK_ENDINGS = (".xls", ".xlsx", ".xlsm", ".xlsb", ".ods")
TABLE_ENDINGS = (
    *CSV_ENDINGS,
    *JSON_ENDINGS,
    *WORKBOOK_ENDINGS,
    *(".parquet", ".ris", ".nbib", ".ciw", ".bib", ".bibtex", ".enw"),
)
