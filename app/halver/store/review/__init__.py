"""The stages of a review: which records each is about, and their full texts."""

from halver.store.review import full_texts as full_texts  # its table must be known with the rest
