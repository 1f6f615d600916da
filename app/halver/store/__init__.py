"""Tables and queries, the same on SQLite and Postgres."""

import importlib
import pkgutil

# Foreign keys name tables in other modules, so all must be known before any is used.
for _module in pkgutil.walk_packages(__path__, f"{__name__}."):
    importlib.import_module(_module.name)
