"""The words that pull a document towards + or −."""

from halver.learning.explanation import Pull
from halver.store.answers import LabelRow, LabelState
from halver.store.audits import open_audit
from halver.store.documents import Document
from halver.store.projects import Question
from halver.workspace import Workspace


def pulls(workspace: Workspace, question: Question, document: Document) -> list[Pull]:
    """There are none for a second opinion or during an audit, which must be blind."""
    with workspace.database.read() as session:
        is_auditing = open_audit(session, question) is not None
        label = session.get(LabelRow, (question.id, document.position))
    if is_auditing or (label and label.state is not LabelState.OPEN):
        return []
    model = workspace.selection.model(question)
    return model.explain(question, document.text)
