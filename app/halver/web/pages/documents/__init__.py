"""Uploads, the Data page and merges."""
