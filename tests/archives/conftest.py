import numpy as np
import pytest

from halver.documents import copies, merges, row_filters
from halver.documents.review import attachments
from halver.learning.stopping.recall import DEFAULT_TRUST
from halver.projects import full_text_stage
from halver.results.audits.snapshot import Snapshot
from halver.settings import Settings
from halver.store.audits import Audit, AuditDraw
from halver.store.projects import Question, Role
from halver.store.targets import Targets
from halver.workspace import Workspace
from tests.support.study import Study
from tests.support.tables import PUBMED, SCOPUS, add_tables

TARGETS = {"threshold": 0.25, "recall": 0.9, "trust": DEFAULT_TRUST}
FINDINGS = {"by_value": {}, "accuracy": None, "unanswered": 0, "calibration": None}


@pytest.fixture
def busy_study(study):
    """With something of every kind, and with ids that another installation would not give."""
    (path := study.folder / "other.csv").write_text("text,ok\nAnother project's text,1\n")
    study.add_file(path, project="other", label="ok")
    add_tables(study, SCOPUS, PUBMED)
    (path := study.folder / "odd.jsonl").write_text('{"text": "nul \\u0000 \\ud83d", "ok": true}')
    study.add_file(path, text=["text"], label="ok")
    merges.merge_likely(study.workspace, study.project)
    copies.show_columns(study.workspace, study.project.id, ["year"])
    row_filters.limit(
        study.database, study.question, [{"column": "id", "test": "!=", "value": "x"}]
    )
    study.next()
    ann = study.add_user("Ann", Role.ANNOTATOR)
    for position, value, user in [(1, "1", ann), (1, "0", ann), (2, "1", None), (4, "0", None)]:
        study.answer(position, value, user)
    snapshot = Snapshot(np.zeros(6, int), np.zeros(6), np.ones(6, bool), *np.array([[4], [0]]))
    question_id, project = study.question.id, study.project
    with study.database.write() as session:
        audit = Audit(question_id=question_id, number=1, revision=1, labels_used=3, size=1)
        audit.document_count, audit.unlabelled, audit.known = 6, 1, {"1": 2}
        audit.snapshot, audit.model_file, audit.findings = snapshot.to_bytes(), b"\0\xff", FINDINGS
        audit.finished_at = study.project.created_at
        session.add_all([audit, Targets(question_id=question_id, **TARGETS)])
        attachments.attach(session, project, 2, attachments.Pdf("a.pdf", b"%PDF-\0\xff"))
        full_text_stage.add(session, session.get(Question, question_id))
        session.flush()
        session.add(AuditDraw(audit_id=audit.id, turn=0, position=4, value="0"))
    return study


@pytest.fixture
def elsewhere(request, backend, tmp_path):
    """An empty installation. From Postgres it is SQLite, and in the tests named so the reverse."""
    is_postgres = backend == "sqlite" and "postgres" in request.node.originalname
    url = request.getfixturevalue("postgres").new_database() if is_postgres else None
    workspace = Workspace(Settings(data_dir=tmp_path / "new", database_url=url, embeddings="off"))
    yield workspace
    workspace.database.engine.dispose()


@pytest.fixture
def moved(elsewhere, tmp_path):
    return Study(elsewhere, tmp_path)
