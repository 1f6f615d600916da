import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest

from halver.errors import ConflictError
from halver.processes import Caps, ChildPool, StoppedError
from tests.support.processes import eventually


@pytest.fixture
def pool():
    return ChildPool()


def has_ended(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def test_a_child_is_kept_after_an_error_and_replaced_after_its_death(pool):
    def refuse():
        raise ConflictError("Not now.")

    child = pool.run(os.getpid)
    with pytest.raises(ConflictError, match="Not now"):
        pool.run(refuse)
    assert pool.run(os.getpid) == child != os.getpid()
    os.kill(child, signal.SIGKILL)
    eventually(lambda: has_ended(child))
    assert pool.run(os.getpid) != child
    with pytest.raises(StoppedError, match="was stopped"):
        pool.run(lambda: os.kill(os.getpid(), signal.SIGKILL))


def test_only_the_call_that_passes_its_cap_is_stopped(pool, tmp_path):
    gate = tmp_path / "gate"

    def wait_for_gate():
        while not gate.exists():
            time.sleep(0.01)
        return "done"

    def hoard():
        _held = b"x" * 300_000_000
        time.sleep(60)

    def spin():
        while True:
            pass

    with ThreadPoolExecutor() as threads:
        bystander = threads.submit(pool.run, wait_for_gate)
        try:
            with pytest.raises(StoppedError, match=r"more than 0\.1 GB"):
                pool.run(hoard, Caps(memory=1e8))
            with pytest.raises(StoppedError, match="longer than 1 seconds"):
                pool.run(spin, Caps(seconds=1))
        finally:
            gate.touch()
    assert bystander.result() == "done"


def test_a_child_outlives_a_request_to_stop_but_not_its_parent():
    program = """
import os, signal, time
from halver.processes import pool
def work():
    os.kill(os.getpid(), signal.SIGTERM)
    os.kill(os.getpid(), signal.SIGINT)
    print(os.getpid(), flush=True)
    time.sleep(600)
pool.run(work)
"""
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        child = int(parent.stdout.readline())
        parent.kill()
        eventually(lambda: has_ended(child))
        assert parent.stderr.read() == b""
