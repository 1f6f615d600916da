import pytest

from halver.formats.columns.choice import ColumnChoice
from halver.importing import intake, uploads
from halver.importing.plan import FilePlan, ImportPlan
from halver.store.imports import Import, ImportState
from tests.support.corpus import stories, write_texts
from tests.support.processes import eventually

ROWS = 12_000


def state(study, import_id):
    with study.database.read() as session:
        return session.get_one(Import, import_id)


def queue_upload(study, rows):
    with write_texts(study.folder / "in.csv", stories(rows)).open("rb") as content:
        upload = intake.receive(study.workspace, study.lead, [("in.csv", content)])
    plan = ImportPlan(files=[FilePlan(name="in.csv", columns=ColumnChoice(["text"], "id"))])
    return intake.begin(study.workspace, study.lead, upload.id, plan, "news").id


def test_an_import_that_is_killed_midway_shows_nothing_and_finishes_after_a_restart(study, halver):
    import_id = queue_upload(study, ROWS)
    server = halver.serve()
    eventually(lambda: state(study, import_id).progress > 0)
    server.kill()
    assert (state(study, import_id).state, study.project.document_count) == (ImportState.RUNNING, 0)

    with halver.serve().api(study.secret()) as api:
        eventually(lambda: not api.get("/projects/news").json()["busy"])
    assert [row["halver_id"] for row in study.export()] == [str(n) for n in range(ROWS)]


@pytest.mark.backend("sqlite")
def test_a_killed_import_command_leaves_the_project_as_it_was(study, halver):
    study.add_texts(["the first"])
    command = halver.spawn(
        "import", write_texts(study.folder / "in.csv", stories(ROWS)), "--project", "news"
    )

    def latest():
        with study.database.read() as session:
            return uploads.of_project(session, study.project)[0]

    eventually(lambda: 0 < latest().progress < 1)
    command.kill()
    with halver.serve().api(study.secret()) as api:
        eventually(lambda: api.get("/projects/news").json() == {"documents": 1, "busy": False})
    assert "interrupted" in latest().messages[0]
