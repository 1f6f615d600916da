import pytest
from playwright.sync_api import expect

from tests.support import uploads
from tests.support.corpus import stories

pytestmark = pytest.mark.backend("sqlite")


def test_an_import_says_that_no_worker_runs_and_goes_on_when_one_starts(
    web, halver, open_page, tmp_path
):
    api = web.api()
    import_id = uploads.send(api, tmp_path, stories(20)).json()["id"]
    uploads.begin(api, import_id, "news")
    page = open_page(web.link())
    page.goto(f"{web.url}/uploads/{import_id}")
    expect(page.get_by_text("No worker is running")).to_contain_text("halver worker")
    halver.spawn("worker")
    page.wait_for_url("**/label?imported=*", timeout=120_000)
