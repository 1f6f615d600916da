"""Measures imported labels and another tool's hints. See docs/methods/other-labels.md."""
