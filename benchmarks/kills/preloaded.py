"""Imports what a server needs, so that a forked one starts at once. It opens no database."""

import gc
import importlib
import pkgutil

import psycopg  # noqa: F401
import sklearn.feature_extraction  # noqa: F401
import uvicorn.protocols.http.auto  # noqa: F401
from sqlalchemy.orm import configure_mappers

import halver.cli.main
import halver.jobs.tasks
import halver.web

for found in pkgutil.walk_packages(halver.web.__path__, "halver.web."):
    importlib.import_module(found.name)
configure_mappers()
gc.freeze()
