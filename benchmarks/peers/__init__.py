"""Halver beside the real small-text and the real ASReview. See docs/methods/comparison.md."""
