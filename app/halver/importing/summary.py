"""Tells the lead what an import did."""

from collections.abc import Sequence

from halver.importing.first_pass import FirstPass
from halver.importing.opened import OpenedFile


def summarise(files: Sequence[OpenedFile], found: FirstPass, copies: int, offers: int) -> list[str]:
    lines = []
    for file, size in zip(files, found.sizes, strict=True):
        source = f" from “{file.plan.name}”" if len(files) > 1 else ""
        columns = " and ".join(f"“{column}”" for column in file.plan.columns.text)
        plural = "" if size == 1 else "s"
        if size:
            lines.append(f"Added {size:,} document{plural}{source}, with the text from {columns}.")
        if file.known:
            lines.append(
                f"Rows{source} that the project has already: {len(file.known):,}. "
                "They update their documents, and were not added again."
            )
        lines += file.table.notes

    for count, kind, outcome in [
        (copies, "Copies of an earlier row", "They share its label, and keep their rows."),
        (offers, "References that seem to repeat another", "Merge them on the Data page."),
        (found.blanks, "Rows without text", "They are kept, but nobody is asked about them."),
        (found.lost_ids, "Missing, repeated or unusable ids", "Those rows got an id from Halver."),
    ]:
        if count:
            lines.append(f"{kind}: {count:,}. {outcome}")
    return lines
