"""Read the number formats of an .xlsx sheet, which calamine leaves out.

openpyxl would load every text of the workbook a second time.
"""

import posixpath
from collections.abc import Iterator
from xml.parsers import expat
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol

from halver.errors import UserError
from halver.formats.packing import is_zip, open_zip
from halver.formats.source import Source
from halver.formats.workbook.values import NumberFormat

SheetFormats = dict[int, dict[int, NumberFormat]]
"""By row from 1, then by column from 0. Cells in the format "General" are left out."""

_BUILT_IN = range(1, 164)


def read_formats(source: Source, sheet_name: str) -> SheetFormats:
    if not is_zip(source):
        return {}
    with open_zip(source) as archive:
        try:
            styles = _formats_by_style(archive)
            return _by_cell(archive, _sheet_path(archive, sheet_name), styles) if styles else {}
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise UserError(
                'The workbook is damaged: save it again as an Excel workbook or as "CSV UTF-8".'
            ) from error


def _formats_by_style(archive: ZipFile) -> dict[str, NumberFormat]:
    codes: dict[int, NumberFormat] = {number: number for number in _BUILT_IN}
    numbers, section = [], ""
    for tag, attributes in _elements(archive, "xl/styles.xml"):
        if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = tag
        elif (section, tag) == ("numFmts", "numFmt"):
            codes[int(attributes["numFmtId"])] = attributes.get("formatCode", "")
        elif (section, tag) == ("cellXfs", "xf"):
            numbers.append(int(attributes.get("numFmtId", 0)))
    formats = {str(style): codes.get(number, "") for style, number in enumerate(numbers)}
    return {style: code for style, code in formats.items() if code not in ("", "General")}


def _sheet_path(archive: ZipFile, name: str) -> str:
    links = _elements(archive, "xl/_rels/workbook.xml.rels")
    targets = {link["Id"]: link["Target"] for tag, link in links if tag == "Relationship"}
    for tag, sheet in _elements(archive, "xl/workbook.xml"):
        if tag == "sheet" and sheet["name"] == name:
            link = next((value for key, value in sheet.items() if key.endswith(":id")), "")
            return posixpath.join("/xl", targets[link]).lstrip("/")
    return ""


def _by_cell(archive: ZipFile, path: str, styles: dict[str, NumberFormat]) -> SheetFormats:
    found: SheetFormats = {}
    row, column, code = 0, -1, None
    for tag, attributes in _elements(archive, path):
        # A row or a cell without an address follows the one before it.
        if tag == "row":
            if row in found and found[row] == found.get(row - 1):
                found[row] = found[row - 1]  # to save memory
            row, column = int(attributes.get("r", row + 1)), -1
        elif tag == "c":
            address = attributes.get("r")
            column = xl_cell_to_rowcol(address.upper())[1] if address else column + 1
            code = styles.get(attributes.get("s", "0"))
        elif tag == "v" and code:
            found.setdefault(row, {})[column] = code
    return found


def _elements(archive: ZipFile, path: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Stream the tags and attributes of a part. One that is missing has none."""
    names = {name.casefold(): name for name in archive.namelist()}
    if path.casefold() not in names:
        return
    started: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda tag, given: started.append((tag.split(":")[-1], given))
    with archive.open(names[path.casefold()]) as file:
        while block := file.read(256 * 1024):
            parser.Parse(block)
            yield from started
            started.clear()
