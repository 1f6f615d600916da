"""A question's classes. An answer stores a class's value, which stays when the class is renamed."""

from collections.abc import Iterator, Sequence

YES, NO = "1", "0"
YES_AND_NO = ["Yes", "No"]


class Classes:
    def __init__(self, names: Sequence[str], values: Sequence[str] | None = None) -> None:
        """Without `values`, the classes are numbered 1, 0, 2, 3 and so on."""
        values = values or [YES, NO, *map(str, range(2, len(names)))]
        self.names = dict(zip(values, names, strict=True))

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self.names.items())

    def __len__(self) -> int:
        return len(self.names)

    @property
    def are_two(self) -> bool:
        """Their values are then always `YES` and `NO`, in that order."""
        return len(self.names) == 2

    def exported(self, value: str) -> str:
        """As files and the API write it: 1 or 0 for two classes, and otherwise the name."""
        return value if self.are_two else self.names[value]

    def value_of(self, written: str) -> str | None:
        """The class that a file or the API means."""
        if self.are_two and written in self.names:
            return written
        wanted = written.strip().casefold()
        return next((value for value, name in self if name.casefold() == wanted), None)
