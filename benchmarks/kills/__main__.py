"""Kill servers while people label. The exit status is 1 if an answer is lost or half stored."""

import argparse
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import postgres
from benchmarks.kills.trial import FAULTS, FIGURES, Trial
from benchmarks.tables import print_line
from halver.settings import Settings

_KILLS_A_PROJECT = 50


def _tally(kills: int, server_url: str | None) -> Counter[str]:
    total = Counter[str]()
    for done in range(0, kills, _KILLS_A_PROJECT):
        database = postgres.scratch_database(server_url) if server_url else nullcontext()
        with TemporaryDirectory(prefix="halver-kills-") as folder, database as url:
            settings = Settings(data_dir=Path(folder), database_url=url, embeddings="off")
            total.update(Trial(settings, seed=done).run(min(_KILLS_A_PROJECT, kills - done)))
        print(f"<!-- {dict(total)} -->", file=sys.stderr)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=500, help="on each database")
    parser.add_argument("--postgres", help=f"{postgres.HELP}; default: SQLite alone")
    args = parser.parse_args()
    columns, faults = [*FIGURES, *FAULTS], 0
    print_line(["Database", *columns])
    print_line(["---"] * (len(columns) + 1))
    databases = {"SQLite": None} | ({"Postgres": args.postgres} if args.postgres else {})
    for name, server_url in databases.items():
        tally = _tally(args.kills, server_url)
        print_line([name, *(f"{tally[column]:,}" for column in columns)])
        faults += sum(tally[column] for column in FAULTS)
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
