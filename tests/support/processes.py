"""Runs the real `halver` command."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx

COMMAND = os.environ.get("HALVER_TEST_COMMAND") or str(Path(sys.executable).with_name("halver"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=120):
    """The condition's first true value. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.05)
    return value


class Halver:
    """One installation's commands and background processes."""

    def __init__(self, settings, folder):
        self.folder = folder
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("HALVER_")}
        for name, value in settings.model_dump(exclude_none=True).items():
            self.environment[f"HALVER_{name.upper()}"] = str(value)
        self.processes = []
        self.wrapper = []
        """A command that starts each background process."""

    def attempt(self, *arguments):
        command = [COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True)

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode("utf-8-sig")

    def spawn(self, *arguments):
        log = self.folder / f"process-{len(self.processes)}.log"
        command = [*map(str, self.wrapper), COMMAND, *map(str, arguments)]
        self.processes.append(Process(self.environment, command, log))
        return self.processes[-1]

    def start_server(self, port=None, jobs=True):
        port = port or free_port()
        server = self.spawn("serve", "--port", port, "--no-browser", *["--no-jobs"] * (not jobs))
        server.port, server.url = port, f"http://127.0.0.1:{port}"
        return server

    def serve(self, port=None, jobs=True):
        server = self.start_server(port, jobs)
        eventually(server.is_healthy)
        return server

    def close(self):
        for process in self.processes:
            process.kill()


class Process:
    def __init__(self, environment, command, log):
        self._log = log
        with log.open("wb") as output:
            self.popen = subprocess.Popen(
                command,
                env=environment,
                cwd=log.parent,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )

    @property
    def output(self):
        return self._log.read_text()

    @property
    def link(self):
        return next(iter(re.findall(r"http\S+/sign-in/\w+", self.output)), None)

    def is_healthy(self):
        assert self.popen.poll() is None, self.output
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False).is_success
        return False

    def api(self, token):
        headers = {"Authorization": f"Bearer {token.strip()}"}
        return httpx.Client(
            base_url=f"{self.url}/api/v1", headers=headers, trust_env=False, timeout=120
        )

    def kill(self):
        """As a power cut would, children included."""
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, signal.SIGKILL)
            self.popen.wait()
