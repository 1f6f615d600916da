"""Two servers on one Postgres and one data folder: what they share, and how long people wait."""

import copy
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from benchmarks import postgres
from benchmarks.speed import accounts
from benchmarks.speed.bench import Bench
from benchmarks.speed.project import Project
from benchmarks.speed.server import Server
from benchmarks.speed.turns import Waits

_PEOPLE = 8
_LABELS = 200
_LARGEST_SHARE = 0.55


def run(bench: Bench) -> None:
    bench.stop_server()
    with ExitStack() as stack:
        url = stack.enter_context(postgres.scratch_database(str(bench.programs.postgres)))

        def started(**settings: str) -> Server:
            server = Server(bench.programs.halver, bench.new_folder(), False, settings=settings)
            return stack.enter_context(closing(server))

        first = started(HALVER_DATABASE_URL=url)
        first.sign_in()
        project = Project(first, "measured", bench.datasets.tweet_pairs(bench.scale.large))
        project.wait_until_ready()
        project.label_up_to(_LABELS)
        tokens = accounts.invite_annotators(first.pages, first.port, project.page_path(), _PEOPLE)
        bench.report.table(f"Two servers on Postgres, {len(project.dataset):,} documents")
        _label(bench, [project], tokens, "one server")

        twin = copy.copy(project)
        twin.server = second = started(**first.settings)
        second.service.wait_for(second.api, "/healthz")
        _label(bench, [project, twin], tokens, "two servers")
        _memory(bench, [first, second])


def _label(bench: Bench, places: Sequence[Project], tokens: Sequence[str], where: str) -> None:
    def annotate(number: int, count: int) -> Waits:
        with closing(places[number % len(places)].light_client(tokens[number])) as annotator:
            return bench.waits(annotator, count)

    def cpu_seconds() -> float:
        return sum(place.server.service.own_cpu_seconds() for place in places)

    annotate(len(places) - 1, 1)  # loads the features
    places[-1].server.service.wait_until_quiet()
    before, counts = cpu_seconds(), [bench.scale.short_turns] * len(tokens)
    with ThreadPoolExecutor(len(tokens)) as threads:
        sittings = threads.map(annotate, range(len(tokens)), counts)
        waits = Waits([turn for each in sittings for turn in each.turns])
    cpu_ms = 1000 * (cpu_seconds() - before) / len(waits.turns)
    bench.report.check(
        f"Wait of {len(tokens)} people on {where}",
        f"{waits}; {cpu_ms:.0f} ms of the servers' CPU a turn",
        target="none stale",
        holds=not waits.stale,
    )


def _memory(bench: Bench, servers: Sequence[Server]) -> None:
    for number, server in enumerate(servers, 1):
        private, (mapped, share) = server.service.private_mb()[0], server.mapped_features_mb()
        bench.report.row(f"Server {number}, private memory", f"{private:,.0f} MB")
        bench.report.check(
            f"Server {number}, mapped features",
            f"{mapped:,.0f} MB, of which the system counts {share:,.0f} MB as its share",
            target="half",
            holds=0 < share <= _LARGEST_SHARE * mapped,
        )
