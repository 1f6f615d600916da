"""Embeds a long text by its start and its end, since its point is as often made last as first."""

from collections.abc import Callable

import numpy as np

from halver.learning.arrays import Vectors
from halver.learning.embeddings.recipe import EmbeddingRecipe

# In words for each token that the model reads.
_LONG, _END = 0.86, 0.67


def embed_passages(embed: Callable[[str], Vectors], recipe: EmbeddingRecipe, text: str) -> Vectors:
    """`embed` reads only the start of what it is given. The result has unit length."""
    longest = int(_LONG * recipe.token_limit)
    words = text.rsplit(maxsplit=longest)
    if not recipe.reads_end or len(words) <= longest:
        return embed(text)
    both = embed(text) + embed(" ".join(words[-int(_END * recipe.token_limit) :]))
    return np.asarray(both / np.linalg.norm(both), dtype=np.float32)
