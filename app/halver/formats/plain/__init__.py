"""Texts without columns."""
