"""Make a file's column names fit for use."""

from collections import Counter
from collections.abc import Container, Sequence

from halver.formats.table import storable


def tidy_name(name: str) -> str:
    return storable(name).replace("\ufeff", "").strip()


def default_name(position: int) -> str:
    return f"column_{position + 1}"


def unused_name(name: str, taken: Container[str], prefix: str = "", suffix: str = "") -> str:
    while name in taken:
        name = prefix + name + suffix
    return name


def unique_names(names: Sequence[str]) -> list[str]:
    """Strip the names, fill in the empty ones and number the repeats: `text`, `text_2`."""
    tidied = [tidy_name(name) for name in names]
    taken = set(tidied)
    uses: Counter[str] = Counter()
    result = []
    for position, given in enumerate(tidied):
        name = stem = given or default_name(position)
        if not given or uses[stem]:
            # A name that the file itself uses further on is never given away.
            while name in taken:
                uses[stem] = max(uses[stem], 1) + 1
                name = f"{stem}_{uses[stem]}"
        uses[stem] = max(uses[stem], 1)
        taken.add(name)
        result.append(name)
    return result


def renaming_notes(names: Sequence[str], columns: Sequence[str]) -> list[str]:
    made = [
        column for name, column in zip(names, columns, strict=True) if column != tidy_name(name)
    ]
    if not made:
        return []
    return [f"Columns with an empty or repeated name are now called {listing(made)}."]


def listing(names: Sequence[str], most: int = 50) -> str:
    """Names for a message."""
    shown = ", ".join(quoted(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def quoted(text: str, most: int = 60) -> str:
    """The user's own words for a message: in quotes, on one line, and cut if long."""
    line = " ".join(storable(text[: most + 1]).split())
    return f'"{line}"' if len(text) <= most else f'"{line[:most]}…"'
