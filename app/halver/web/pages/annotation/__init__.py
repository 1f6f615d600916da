"""Labelling, the history, disagreements and the team."""
