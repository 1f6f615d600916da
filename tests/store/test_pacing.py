from contextvars import Context

import pytest

from halver.store import pacing


class Clock:
    def __init__(self):
        self.now = self.slept = 0.0

    def sleep(self, seconds):
        self.now += seconds
        self.slept += seconds

    def pass_over(self, rows):
        """Gives how long a request's pass paused, at ten milliseconds of work for each row."""
        with pacing.request():
            for _ in pacing.paced(range(rows)):
                self.now += 0.01
        return self.slept


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(pacing, "monotonic", lambda: clock.now)
    monkeypatch.setattr(pacing, "sleep", clock.sleep)
    return clock


def test_a_pass_does_not_wait_for_its_own_request(clock):
    assert clock.pass_over(100) < 0.001


def test_a_pass_waits_for_another_request_only_while_that_is_young(clock):
    with pacing.request():
        assert 0.05 < Context().run(clock.pass_over, 100) < 0.1
