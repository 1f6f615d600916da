"""Whether a project that nobody uses gives its memory back.

That takes a quarter of an hour, so the server rests while the other parts run. It is restarted
after the import, so that the memory it gains is only what labelling loads.
"""

import time

from benchmarks.speed.bench import Bench, Resting
from benchmarks.speed.polling import until

_TURNS = 6
_SHARE_GIVEN_BACK = 0.5


def begin(bench: Bench) -> None:
    project = bench.tweets(bench.scale.medium)
    bench.set_server_aside()
    server = project.server
    server.service.stop()
    server.start_again()
    server.service.wait_until_quiet()
    started = server.service.own_mb()
    until(project.has_model_pick)
    bench.waits(project, _TURNS)
    server.service.wait_until_quiet()
    loaded, cpu_seconds = server.service.own_mb(), server.service.cpu_seconds()
    bench.resting = Resting(project, time.monotonic(), started, loaded, cpu_seconds)


def end(bench: Bench) -> None:
    if bench.resting is None:
        return  # `begin` broke off, and that is reported
    bench.stop_server()
    project, since, started, loaded, cpu_before = bench.resting
    time.sleep(max(0, since + bench.scale.idle_seconds - time.monotonic()))
    service, report, rested = project.server.service, bench.report, time.monotonic() - since
    report.table(f"An idle project, {len(project.dataset):,} documents")
    report.row("Memory of the serving process, just started", f"{started:,.0f} MB")
    report.row("While the project is labelled", f"{loaded:,.0f} MB")
    left, limit = service.own_mb(), loaded - _SHARE_GIVEN_BACK * (loaded - started)
    report.check(
        f"After {rested / 60:.0f} minutes without a request",
        f"{left:,.0f} MB",
        target=f"≤ {limit:,.0f} MB ({_SHARE_GIVEN_BACK:.0%} of the gain given back)",
        holds=left <= limit,
    )
    report.row("CPU meanwhile", f"{(service.cpu_seconds() - cpu_before) / rested:.1%} of a core")
    start = time.perf_counter()
    until(project.has_model_pick)
    report.row("The first model pick after that", f"{time.perf_counter() - start:.2f} s")
