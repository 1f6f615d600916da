"""The web application on a real socket, without background jobs."""

import re
import socket
import threading

import httpx
import uvicorn

from halver.store.people import CredentialKind
from halver.web.app import create_app


def words(response):
    return " ".join(re.sub(r"<[^>]+>", " ", response.raise_for_status().text).split())


class Web:
    def __init__(self, study, public_url=None):
        self._study, self._clients = study, []
        listener = socket.create_server(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self.app = create_app(study.workspace, public_url or self.url)
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_config=None, lifespan="off"))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def stranger(self, path=""):
        client = httpx.Client(base_url=self.url + path, trust_env=False, verify=False, timeout=60)
        self._clients.append(client)
        return client

    def api(self, user=None):
        client = self.stranger("/api/v1")
        client.headers["Authorization"] = f"Bearer {self._study.secret(user)}"
        return client

    def link(self, user=None):
        return f"{self.url}/sign-in/{self._study.secret(user, CredentialKind.LINK)}"

    def browser(self, user=None):
        """Signed in, and sending the CSRF token as the pages do."""
        client = self.stranger()
        page = client.get(self.link(user), follow_redirects=True).text
        client.headers["X-CSRF-Token"] = re.search(r'"X-CSRF-Token": "(\w+)"', page)[1]
        return client

    def requests_under_way(self):
        return len(self._server.server_state.tasks)

    def close(self):
        for client in self._clients:
            client.close()
        self._server.should_exit = self._server.force_exit = True
        self._thread.join()
