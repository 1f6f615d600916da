"""A question's classes. An answer stores a class's value, which stays when the class is renamed."""

from collections.abc import Iterator, Mapping, Sequence

from typing_extensions import TypedDict

YES, NO = "1", "0"
YES_AND_NO = ["Yes", "No"]


class FormerClass(TypedDict):
    """One that was merged or removed. The log still names it, so it can come back."""

    value: str
    name: str
    into: str | None
    """The value of the class that it was merged into."""
    place: int


class _Names(dict[str, str]):
    """Lists today's classes, but can also name a former one, as an old answer or audit needs."""

    former: Mapping[str, FormerClass]

    def __missing__(self, value: str) -> str:
        return self.former[value]["name"]


class Classes:
    def __init__(
        self,
        names: Sequence[str],
        values: Sequence[str] | None = None,
        former: Sequence[FormerClass] | None = None,
    ) -> None:
        """Without `values`, the classes are numbered 1, 0, 2, 3 and so on."""
        values = values or [YES, NO, *map(str, range(2, len(names)))]
        known = _Names(zip(values, names, strict=True))
        self.names: dict[str, str] = known
        self.former = known.former = {each["value"]: each for each in former or ()}

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return iter(self.names.items())

    def __len__(self) -> int:
        return len(self.names)

    @property
    def are_two(self) -> bool:
        """Whether they are a yes and a no, with the values `YES` and `NO` in that order.

        Where merging or removing has left two others, they go by their names, as three or more do.
        """
        return len(self.names) == 2 and list(self.names) == [YES, NO]

    def counts_as(self, value: str | None) -> str | None:
        """Today's class for an answer with this value. None where it was removed."""
        while value in self.former:
            value = self.former[value]["into"]
        return value

    @property
    def known_names(self) -> dict[str, str]:
        """Today's value for each name, including those of merged classes."""
        merged = {each["name"]: self.counts_as(value) for value, each in self.former.items()}
        own = {name: value for value, name in self}
        return {name: value for name, value in merged.items() if value and name not in own} | own

    def exported(self, value: str) -> str:
        """As files and the API write it: 1 or 0 for a yes and a no, and otherwise the name."""
        return value if value in self.names and self.are_two else self.names[value]

    def value_of(self, written: str) -> str | None:
        """The class that a file or the API means."""
        if self.are_two and written in self.names:
            return written
        wanted, known = written.strip().casefold(), reversed(self.known_names.items())
        return next((value for name, value in known if name.casefold() == wanted), None)
