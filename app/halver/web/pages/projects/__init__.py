"""The first page, settings and archives."""
