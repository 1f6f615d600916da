"""`halver worker`"""

import logging
import os
import threading
from contextlib import suppress

from halver.cli.shared import open_workspace


def worker() -> None:
    """Run background work only: imports, features and embeddings."""
    from halver.jobs.supervisor import Supervisor
    from halver.labelling import failures

    failures.start_logging()
    logging.getLogger("halver.jobs").setLevel(logging.INFO)  # a line for each finished job
    Supervisor(open_workspace()).start()
    print("The worker is running (Ctrl+C stops it).", flush=True)
    with suppress(KeyboardInterrupt):
        threading.Event().wait()
    os._exit(0)  # without waiting for a running job, which another process takes up
