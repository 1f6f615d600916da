"""Halver beside an embedding recipe, small-text and ASReview. See docs/methods/comparison.md."""
