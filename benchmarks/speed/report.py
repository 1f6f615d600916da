"""Prints Markdown a row at a time, so that a late failure loses nothing."""

from collections.abc import Sequence

from benchmarks.tables import print_line


class Report:
    def __init__(self) -> None:
        self._title = ""
        self._held = 0
        self._faults: list[str] = []
        self.has_broken = False

    def table(self, title: str, columns: Sequence[str] = ("Measure", "Result")) -> None:
        self._title = title
        print(f"\n## {title}\n")
        print_line([*columns, "Target", "Holds"])
        print_line(["---"] * (len(columns) + 2))

    def row(self, *cells: str) -> None:
        """A figure that has no target."""
        print_line([*cells, "", ""])

    def check(self, *cells: str, target: str, holds: bool) -> None:
        print_line([*cells, target, "yes" if holds else "**no**"])
        if holds:
            self._held += 1
        else:
            self._faults.append(f"{self._title}: {cells[0]}")

    def at_most(self, measure: str, value: float, limit: float, unit: str, digits: int = 2) -> None:
        target = f"≤ {limit:,g} {unit}"
        self.check(measure, f"{value:,.{digits}f} {unit}", target=target, holds=value <= limit)

    def broke(self, part: str, error: Exception) -> None:
        self.has_broken = True
        self._faults.append(f"A step of `{part}` broke off with {type(error).__name__}")

    def conclude(self) -> bool:
        """Whether everything ran, and every target holds."""
        print(f"\nTargets that hold: {self._held}. Missed or broken off: {len(self._faults)}.\n")
        for fault in self._faults:
            print(f"- {fault}")
        return not self._faults
