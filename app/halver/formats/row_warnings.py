"""One warning for each kind of irregular row, however many there are."""


class RowWarnings:
    def __init__(self) -> None:
        self._seen: dict[str, tuple[int, int]] = {}

    def add(self, note: str, line: int) -> None:
        """`note` has a `{line}` for the first such row, and a `{count}` for them all."""
        first_line, count = self._seen.get(note, (line, 0))
        self._seen[note] = first_line, count + 1

    def notes(self) -> list[str]:
        return [
            note.format(line=line, count=f" ({count:,} such rows in all)" if count > 1 else "")
            for note, (line, count) in self._seen.items()
        ]
