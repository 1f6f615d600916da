"""A throwaway Postgres server."""

import itertools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg

from tests.support.needs import missing
from tests.support.processes import free_port


def _programs():
    on_path = shutil.which("initdb")
    found = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), *([on_path] if on_path else [])]
    return Path(found[0]).resolve().parent if found else missing("Postgres")


class Postgres:
    def __init__(self):
        self._programs = _programs()
        self._port = free_port()
        self._folder = Path(tempfile.mkdtemp(prefix="halver-postgres-"))
        self._numbers = itertools.count()
        self._user = "postgres" if os.geteuid() == 0 else None  # Postgres refuses to run as root
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-U", "halver", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync")
        self.start()

    def start(self):
        options = f"-p {self._port} -h 127.0.0.1 -k {self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "-w", "-o", options, "-l", self._folder / "log")

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def remove(self):
        self.stop()
        shutil.rmtree(self._folder)

    def new_database(self, options=""):
        name = f"test{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def _url(self, name):
        return f"postgresql://halver@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", self._folder / "data", *arguments]
        subprocess.run(
            command, check=True, user=self._user, cwd=self._folder, stdout=subprocess.DEVNULL
        )
