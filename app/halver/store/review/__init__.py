"""The stages of a review: which records each is about, and their full texts."""
