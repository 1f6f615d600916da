"""Project archives and backups: the database's tables as JSON Lines in a zip."""
