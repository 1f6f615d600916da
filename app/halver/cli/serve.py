"""`halver serve` and `halver worker`"""

import gc
import logging
import os
import socket
import sys
import threading
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from halver.cli.shared import open_workspace
from halver.errors import UserError

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from halver.workspace import Workspace


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Default: the first free one from 8000.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    no_jobs: Annotated[
        bool, typer.Option("--no-jobs", help="Leave background work to `halver worker`.")
    ] = False,
) -> None:
    """Run everything: pages, API and background work."""
    gc.disable()  # importing makes no garbage, and looking for it takes a fifth of the start
    import sklearn.feature_extraction  # noqa: F401  (now, so that the first pick need not wait)
    import uvicorn
    from filelock import FileLock
    from threadpoolctl import threadpool_limits

    from halver import failures
    from halver.accounts import address
    from halver.accounts.credentials import digest
    from halver.cleanup import housekeeping
    from halver.jobs import tasks
    from halver.web.app import create_app

    gc.freeze()
    gc.enable()
    failures.start_logging()
    workspace = open_workspace(is_server=True)
    first = address.DEFAULT_PORT
    last = first if workspace.settings.public_url else first + 20  # a proxy expects a fixed port
    listener = _listen(host, range(first, last + 1) if port is None else range(port, port + 1))
    url = address.serving(workspace.settings, host, listener.getsockname()[1])
    app = create_app(workspace, url)
    upkeep = workspace, tasks.load_readers  # so that a preview need not wait for a process to start
    threading.Thread(target=housekeeping.keep_memory_free, args=upkeep, daemon=True).start()
    if not no_jobs:
        from halver.jobs.worker import Worker

        Worker(workspace).start()
    threadpool_limits(1)  # the matrices are small, and requests already run side by side
    sys.setswitchinterval(0.0005)  # a request waits this long for a busy thread, at each query
    gc.freeze()  # or a full collection walks all the libraries, and somebody waits 0.1 s for it

    # Held for life. Another server at this address would cancel the link by printing its own.
    link_lock = FileLock(workspace.settings.folder("locks") / f"greeter-{digest(url)[:16]}")
    first_page = _announce(workspace, url, link_lock)
    if not no_browser:
        threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
    # No access log: addresses hold sign-in links and search words.
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=3)
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run(sockets=[listener])
    os._exit(0)  # without waiting for a running job, which the next start takes up again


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


def _listen(host: str, ports: range) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise UserError(f"Halver cannot listen on {host}, port {ports[0]}: {cause.lower()}.")


def _announce(workspace: "Workspace", url: str, link_lock: "BaseFileLock") -> str:
    """Say where Halver is, and give the page to open."""
    from filelock import FileLock, Timeout

    from halver import failures
    from halver.accounts import credentials, users

    link, lines = None, [f"Halver is running at {url}/ (Ctrl+C stops it)."]
    try:
        one_at_a_time = FileLock(workspace.settings.folder("locks") / "first-admin")
        with one_at_a_time, workspace.database.write() as session:
            admin = users.first_admin(session)
            if admin.password_hash is None:
                with suppress(Timeout):
                    link_lock.acquire(blocking=False)
                    link = credentials.sign_in_link(session, admin, url)
    except Exception as error:  # on a full disk, people can still read and export
        failures.describe(error, "Making the admin's link")
        link = None
    else:
        if link:
            lines += [f"This link signs you in once, as {admin.name}:", link]
        elif admin.password_hash is None:
            lines += [f"Another server has printed the link that signs {admin.name} in."]
    print(*lines, sep="\n", flush=True)
    return link or f"{url}/"
