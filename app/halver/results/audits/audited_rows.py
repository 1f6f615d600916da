"""Exactly what an audit checked, as a table."""

from halver.annotation import labels
from halver.formats.table import Cell
from halver.results.audits import findings
from halver.results.audits.findings import Findings
from halver.results.export import exporting
from halver.results.export.files import Export, table_file
from halver.results.predictions import for_export
from halver.store import documents
from halver.store.projects import Question
from halver.workspace import Workspace

_ADDED = ("", "_predicted", "_score", "_probability", "_audit_answer", "_audit_weight")


def export(workspace: Workspace, question: Question, number: int, file_format: str) -> Export:
    """Every row there was, with the frozen verdict. People's labels are those of today."""
    project, exported = question.project, question.classes.exported
    evidence = findings.evidence_of(workspace, question, number)
    with workspace.database.read() as session:
        copies = documents.copies(session, project)
        decided = labels.as_exported(session, question, copies)
        remarks = exporting.remarks_on(session, [question], copies)
    drawn = {
        draw.position: (exported(draw.value) if draw.value else None, for_export(weight))
        for draw, weight in zip(evidence.draws, evidence.sample.weights, strict=True)
    }
    audit, snapshot, chances = evidence.audit, evidence.snapshot, {}
    if curve := Findings.of(audit).calibration:
        # The curve was not fitted on rows that trained the model, so it does not speak for them.
        rounded = curve.probabilities(evidence.scores).round(4).tolist()
        chances = dict(zip(snapshot.unlabelled.tolist(), rounded, strict=True))

    def results(position: int) -> list[Cell]:
        verdict: list[Cell] = [None, None]
        if audit.has_model and snapshot.covered[position]:
            verdict = [
                exported(str(snapshot.codes[position])),
                for_export(snapshot.scores[position]),
            ]
        answer = drawn.get(position, (None, None))
        return [decided.get(position, ""), *verdict, chances.get(position), *answer]

    added = [question.key + ending for ending in _ADDED]
    last = {name: cells.get for name, cells in remarks.items()}
    table = exporting.documents_table(
        workspace, question, range(audit.document_count), added, results, last
    )
    name = f"{project.name}-{question.key}-audit-{number}"
    return table_file(name, file_format, table)
