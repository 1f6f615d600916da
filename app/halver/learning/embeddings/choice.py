"""Which embedding model a corpus gets, and how it is run."""

from halver.learning.embeddings.recipe import EmbeddingRecipe

ENGLISH_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
KNOWN_MODELS = (ENGLISH_MODEL, MULTILINGUAL_MODEL)
"""Every model that is or was a default. An archive cannot make a server download any other."""


def choose_model(language: str, setting: str | None = None) -> str | None:
    """A hub name or a folder, or None for words alone. `setting` is `HALVER_EMBEDDINGS`."""
    if not setting:
        return ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL
    if setting.lower() == "off" or (setting == ENGLISH_MODEL and language != "en"):
        return None
    return setting


def default_recipe(name: str) -> EmbeddingRecipe:
    """For new vectors. Stored models and caches keep the recipe that they were made with."""
    return EmbeddingRecipe(name=name, prefix="", token_limit=128)
