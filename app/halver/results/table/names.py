"""What the columns are called in filters: as in the full export, with a few more."""

from collections.abc import Sequence

from halver.formats.names import unused_name
from halver.formats.vocabulary import EXPORT_DUPLICATE_OF, EXPORT_ID
from halver.store.filters import Conditions
from halver.store.projects import Project, Question

# What may follow a question's key.
OF_MODEL = "_predicted", "_score", "_final", "_disagrees", "_instead"
OF_CLASSES = "", "_predicted", "_final", "_instead", "_mine"
OWN = "_mine", "_recent"
_FOR_LEADS = "", *OF_MODEL, "_reason", "_note", "_people", "_state", "_batch"


class ColumnNames:
    def __init__(
        self,
        project: Project,
        questions: Sequence[Question],
        is_lead: bool = True,
        with_own: bool = False,
    ) -> None:
        """An annotator has only the shown columns and their own answers."""
        self.project, self.questions, self.is_lead = project, questions, is_lead
        self.results: dict[str, tuple[Question, str]] = {}
        for ending in (*(_FOR_LEADS if is_lead else ["_note"]), *(OWN if with_own else ())):
            for question in questions:  # second, so that one called `a_note` keeps its name
                self.results.setdefault(question.key + ending, (question, ending))
        added = [*self.results, EXPORT_ID, *([EXPORT_DUPLICATE_OF] if is_lead else [])]
        visible = project.columns if is_lead else project.shown_columns
        taken = {*added, *visible}
        self.uploaded = {
            unused_name(name, taken, suffix="_original") if name in added else name: name
            for name in visible
        }
        """By their names here, since one may have had the name of a result."""
        self.names = [*self.uploaded, *added]

    def in_form(self, stored: Conditions) -> list[dict[str, str]]:
        """A question's limit, under these names."""
        names = {was: name for name, was in self.uploaded.items()}
        return [
            {**each, "column": each["column"] if "rows" in each else names.get(each["column"], "")}
            for each in stored
        ]
