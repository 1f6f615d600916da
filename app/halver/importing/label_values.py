"""Which class each value of a label column stands for."""

from collections import Counter
from collections.abc import Mapping

from halver import typed_text
from halver.errors import UserError
from halver.formats.labels import label_text, yes_or_no
from halver.formats.names import listing, quoted
from halver.formats.table import Row
from halver.importing.plan import LabelPlan
from halver.projects.class_changes import MOST_CLASSES
from halver.store.classes import NO, YES, YES_AND_NO, Classes

MOST_VALUES = 2 * MOST_CLASSES  # a class may be spelled in several ways
_YES_FIRST = [YES, None, NO]


class FoundValues:
    """The values of label columns, with how often each comes and where it first does."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.places: dict[str, str] = {}

    def read(self, row: Row, column: str, file_name: str) -> str | None:
        text = label_text(row, column)
        if text is None:
            return None
        self.counts[text] += 1
        if text not in self.places:
            self.places[text] = f"Line {row.line} of {quoted(file_name)}"
            if len(self.places) > MOST_VALUES:
                raise UserError(
                    f"The column {quoted(column)} has over {MOST_VALUES} different values, "
                    "so it cannot hold labels."
                )
        return text


def usual_value(text: str, classes: Classes) -> str | None:
    """The class that a value means beyond doubt."""
    if (named := classes.value_of(text)) or not classes.are_two:
        return named
    sense = yes_or_no(text)
    of_names = {yes_or_no(name): value for value, name in classes}
    # The classes may be called "Exclude" and "Include", in that order.
    return sense and (sense if set(of_names) == {None} else of_names.get(sense))


def classes_from(counts: Mapping[str, int], plan: LabelPlan) -> list[str]:
    """A class for each value. Of two, the first is the yes."""
    sizes: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for text, count in counts.items():
        if name := typed_text.free_text(plan.meanings.get(text, text), "A class's name", 100):
            sizes[spellings.setdefault(name.casefold(), name)] += count
    if plan.yes_value is not None:
        yes = spellings.get(plan.meanings.get(plan.yes_value, plan.yes_value).strip().casefold())
        if yes is None or len(sizes) != 2:
            raise UserError(
                f"The yes must be one of exactly two labels, but {quoted(plan.yes_value)} was "
                f"chosen and the labels are {listing(list(sizes))}."
            )
        return sorted(sizes, key=lambda name: name != yes)
    if all(map(yes_or_no, sizes)):
        return list(YES_AND_NO)
    if not 2 <= len(sizes) <= MOST_CLASSES:
        raise UserError(
            f"A question has 2 to {MOST_CLASSES} classes, but the labels give {len(sizes):,}."
        )
    if len(sizes) == 2:
        return sorted(sizes, key=lambda name: (_YES_FIRST.index(yes_or_no(name)), sizes[name]))
    return sorted(sizes, key=str.casefold)


def resolve(found: FoundValues, plan: LabelPlan, classes: Classes) -> dict[str, str | None]:
    """Each value's class, or None where the user said that it is no label."""
    values: dict[str, str | None] = {}
    # A class that was made from the value "0" may be the yes, whose own value is "1".
    made = {name.casefold(): value for value, name in classes if plan.as_classes}
    for text, place in found.places.items():
        meaning = plan.meanings.get(text, text)
        values[text] = (
            made.get(meaning.casefold()) or usual_value(meaning, classes) if meaning else None
        )
        if meaning and values[text] is None:
            raise UserError(
                f"{place} has the label {quoted(text)}: say which of the classes "
                f"{listing(list(classes.names.values()))} it means, or that it is no label."
            )
    return values
