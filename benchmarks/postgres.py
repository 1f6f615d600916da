"""A database of a benchmark's own, on a Postgres server that the caller names."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

HELP = "the URL of a Postgres server, as a role that may create databases"


@contextmanager
def scratch_database(server_url: str) -> Iterator[str]:
    """Gives its URL, and drops it afterwards."""
    name = f"halver_benchmark_{secrets.token_hex(4)}"
    with psycopg.connect(server_url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' TEMPLATE template0")
        try:
            yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")
