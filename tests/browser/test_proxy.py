import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect

from tests.support.corpus import stories, write_texts
from tests.support.label_page import expect_count, press
from tests.support.needs import missing
from tests.support.processes import eventually, free_port

HOSTING = Path(__file__).parents[2] / "docs/using/hosting.md"


@pytest.fixture
def behind_nginx(halver, tmp_path):
    """A server behind the manual's own nginx lines, with HTTPS and a prefix."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("nginx")
    port = free_port()
    public_url = halver.environment["HALVER_PUBLIC_URL"] = f"https://localhost:{port}/halver"
    server = halver.serve()
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout key -out cert"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    location = re.search(r"```nginx\n(.*?)```", HOSTING.read_text(), re.DOTALL)[1]
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (config := tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid pid; events {{}}
        http {{ access_log off; {scratch}
          server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key;
            {location.replace("8000", str(server.port))} }} }}"""
    )

    def is_up():
        with suppress(httpx.TransportError):
            return httpx.get(f"{public_url}/healthz", verify=False, trust_env=False).is_success
        return False

    with subprocess.Popen([nginx, "-p", tmp_path, "-c", config, "-e", "stderr"]) as proxy:
        try:
            eventually(is_up, 30)
            yield server, public_url
        finally:
            proxy.kill()


@pytest.mark.backend("sqlite")
def test_the_main_job_behind_https_under_a_prefix(behind_nginx, open_page, tmp_path):
    server, public_url = behind_nginx
    page, strays = open_page(server.link, ignore_https_errors=True), []
    page.on("response", lambda reply: reply.status < 400 or strays.append(reply.url))
    page.locator("[type=file]").set_input_files(write_texts(tmp_path / "news.csv", stories(9)))
    page.get_by_role("button", name="Start labelling").click()
    expect_count(page, 0)
    press(page, "y")
    expect_count(page, 1)
    for tab in ("Documents", "Overview", "Data", "Settings", "Team"):
        page.get_by_role("navigation", name="Project").get_by_role("link", name=tab).click()
        page.wait_for_load_state()
    page.get_by_role("button", name="Make a link").click()
    expect(page.locator(".secret")).to_contain_text(f"{public_url}/join/")
    page.goto(f"{public_url}/docs")
    expect(page.get_by_text("Next Document")).to_be_visible()
    assert not strays
