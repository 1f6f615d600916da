"""Texts without columns: one to a line, or one to a file."""
