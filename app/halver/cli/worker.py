"""`halver worker`"""

import logging
import os
from contextlib import suppress

from halver.cli.shared import open_workspace


def worker() -> None:
    """Run background work only: imports, features and embeddings."""
    from halver import failures
    from halver.cleanup import housekeeping
    from halver.jobs.worker import Worker

    failures.start_logging()
    logging.getLogger("halver.jobs").setLevel(logging.INFO)  # a line for each finished job
    workspace = open_workspace()
    Worker(workspace).start()
    print("The worker is running (Ctrl+C stops it).", flush=True)
    with suppress(KeyboardInterrupt):
        housekeeping.keep_memory_free(workspace)
    os._exit(0)  # without waiting for a running job, which another process takes up
