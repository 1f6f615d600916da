"""Checking a frozen model against people's answers on a random sample."""
