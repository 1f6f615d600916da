"""Load a workbook's sheets, or say what is wrong with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy

import python_calamine as calamine

from halver.errors import UserError
from halver.formats.limits import check_workbook_size
from halver.formats.packing import is_zip, open_zip
from halver.formats.source import Source


def load_sheets(source: Source) -> dict[str, calamine.CalamineSheet]:
    """The sheets that are not empty. Hidden ones count only if none is visible."""
    if is_zip(source):
        _check_unpacked_size(source)
    with source.open_bytes() as file, _plain_errors():
        check_workbook_size(file.seek(0, 2))
        file.seek(0)
        book = calamine.CalamineWorkbook.from_filelike(file)
        listed = [
            sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        visible = [sheet for sheet in listed if sheet.visible == calamine.SheetVisibleEnum.Visible]
        names = [sheet.name for sheet in visible or listed]
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    return {name: sheet for name, sheet in sheets.items() if sheet.height}


def filled_rows(sheet: calamine.CalamineSheet) -> Iterator[tuple[int, Sequence[object]]]:
    """With their numbers. One stray cell can put a million empty rows into a sheet."""
    empty = [""] * sheet.width
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    return ((line, values) for line, values in enumerate(rows, 1) if values != empty)


def _check_unpacked_size(source: Source) -> None:
    with open_zip(source) as archive:
        check_workbook_size(sum(member.file_size for member in archive.infolist()))
        size = 0
        for member in map(copy, archive.infolist()):
            # Python stops at the size that the zip declares, but calamine would read on.
            member.file_size = 2**63
            with archive.open(member) as file:
                while block := file.read(1024**2):
                    size += len(block)
                    check_workbook_size(size)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise UserError("The workbook has a password: save it again without one.") from error
    except BaseException as error:
        # A panic in calamine's Rust code has no class that can be imported.
        if (
            not isinstance(error, calamine.CalamineError)
            and type(error).__name__ != "PanicException"
        ):
            raise
        if "limit exceeded" in str(error):
            raise UserError(
                "A sheet spans more than the limit of 100,000,000 cells: "
                "delete any stray cell far from the table."
            ) from error
        raise UserError(
            "The file is damaged, has a password or is not a workbook: "
            'save it again as an Excel workbook or as "CSV UTF-8".'
        ) from error
