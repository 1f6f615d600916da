"""Which embedding model a corpus gets, and how it is run."""

from halver.learning.embeddings.recipe import EmbeddingRecipe

ENGLISH_MODEL = "intfloat/e5-small-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ENGLISH_ONLY = (ENGLISH_MODEL, "Xenova/all-MiniLM-L6-v2")
KNOWN_MODELS = (*_ENGLISH_ONLY, MULTILINGUAL_MODEL)
"""Every model that is or was a default. An archive cannot make a server download any other."""

# Pinned to the byte, so that everyone runs the files that the tests run.
PINNED = {
    ENGLISH_MODEL: EmbeddingRecipe(
        name=ENGLISH_MODEL,
        revision="ffb93f3bd4047442299a41ebb6fa998a38507c52",
        weights="model.safetensors",
        fingerprint="45bfa60070649aae2244fbc9d5085377d241a60d5e8f04cc1b2b3e9ef7a4921b",
        prefix="query: ",
        reads_end=True,
        pooling="mean",
    ),
    MULTILINGUAL_MODEL: EmbeddingRecipe(
        name=MULTILINGUAL_MODEL,
        revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        weights="model.safetensors",
        fingerprint="eaa086f0ffee582aeb45b36e34cdd1fe2c3387be76557bd40970cec13153b3bb",
        pooling="mean",
    ),
}


def choose_model(language: str, setting: str | None = None) -> str | None:
    """A hub name or a folder, or None for words alone. `setting` is `HALVER_EMBEDDINGS`."""
    if not setting:
        return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL
    if setting.lower() == "off" or (setting in _ENGLISH_ONLY and language != "en"):
        return None
    return setting


def default_recipe(name: str) -> EmbeddingRecipe:
    """For new vectors. Stored models and caches keep the recipe that they were made with."""
    return PINNED.get(name) or EmbeddingRecipe(name=name, prefix=None)
