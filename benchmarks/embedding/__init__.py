"""Halver's embeddings against sentence-transformers, for speed."""
