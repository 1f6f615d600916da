"""The words that pull a document towards + or −."""

from halver.labelling.audits import sample
from halver.labelling.workspace import Workspace
from halver.learning.explanation import Pull
from halver.store.answers import Label, LabelState
from halver.store.documents import Document
from halver.store.projects import Question


def pulls(workspace: Workspace, question: Question, document: Document) -> list[Pull]:
    """There are none for a second opinion or during an audit, which must be blind."""
    with workspace.database.read() as session:
        is_auditing = sample.open_one(session, question) is not None
        label = session.get(Label, (question.id, document.position))
    if is_auditing or (label and label.state is not LabelState.OPEN):
        return []
    with workspace.selection.model(question) as model:
        return model.explain(question, document.text)
