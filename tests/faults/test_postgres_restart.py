import pytest

from halver.failures import OUTAGE
from tests.support import uploads
from tests.support.annotators import Annotators, is_idle
from tests.support.corpus import stories
from tests.support.processes import eventually


@pytest.mark.backend("postgres")
def test_labelling_and_an_import_go_on_after_postgres_crashes_under_load(study, halver, postgres):
    study.add_texts(stories(2000))
    study.workspace.features.build(study.project)
    server = halver.serve()
    with server.api(study.secret()) as api:
        import_id = uploads.send(api, study.folder, stories(5000)).json()["id"]
        uploads.begin(api, import_id, "more")
        eventually(lambda: api.get(f"/uploads/{import_id}").json()["progress"] > 0)
        with study.database.engine.connect() as gate, Annotators(study, [server]) as team:
            gate.exec_driver_sql("LOCK TABLE source_files IN SHARE MODE")  # the import cannot end
            team.wait_for_answers(10)
            postgres.stop()
            try:
                gate.invalidate()
                eventually(lambda: len(team.refusals) >= 6)
            finally:
                postgres.start()
            team.wait_for_answers(10)

        assert (set(team.refusals), team.lost(study)) == ({(503, OUTAGE)}, [])
        assert uploads.outcome(api, import_id)["state"] == "done"
        eventually(lambda: is_idle(api, "more"))
        assert api.get("/projects/more").json()["documents"] == 5000

    assert "failed. The database cannot be used just now" in server.output
    assert [each for each in ("refinery", *team.tokens) if each in server.output] == []
