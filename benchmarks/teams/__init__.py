"""Measures many classes and people who label at once. See docs/methods/teams.md."""
