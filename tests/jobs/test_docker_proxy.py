import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.needs import missing
from tests.support.processes import eventually, free_port

CONFIGURATION = Path(__file__).parents[2] / "docker-proxy.conf"


@pytest.fixture
def proxy(web, tmp_path):
    """With two addresses, one of them dead, in place of those that Docker would name."""
    nginx = shutil.which("nginx") or shutil.which("/usr/sbin/nginx") or missing("nginx")
    port = free_port()
    servers = f"server {web.url.removeprefix('http://')}; server 127.0.0.1:{free_port()};"
    lines = re.sub(r"resolver .*;", "", CONFIGURATION.read_text())
    lines = lines.replace("server halver:8000 resolve;", servers)
    lines = lines.replace("listen 8000", f"listen 127.0.0.1:{port}")
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (config := tmp_path / "nginx.conf").write_text(
        f"""daemon off; master_process off; pid pid; events {{}}
        http {{ access_log log; {scratch} {lines} }}"""
    )
    command = [nginx, "-p", tmp_path, "-c", config, "-e", "stderr"]
    with (
        (tmp_path / "log").open("ab") as log,
        subprocess.Popen(command, stderr=log) as process,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):

        def is_up():
            with suppress(httpx.TransportError):
                return client.get("/healthz").is_success
            return False

        try:
            eventually(is_up, 30)
            yield client
        finally:
            process.kill()


@pytest.mark.backend("sqlite")
def test_it_passes_a_dead_server_by_and_says_plainly_when_none_is_left(study, web, proxy, tmp_path):
    study.add_texts(["the only one"])
    for token in [study.secret() for _ in range(8)]:
        picked = proxy.post(
            "/api/v1/projects/news/questions/label/next",
            headers={"Authorization": f"Bearer {token}"},
        )
        assert picked.json()["text"] == "the only one"

    web.close()
    refused = proxy.get("/sign-in/confidential")
    assert (refused.status_code, refused.headers["Content-Type"]) == (503, "text/plain")
    assert "Try again in a moment" in refused.text
    assert "confidential" not in (tmp_path / "log").read_text()
