"""Which embedding model a cache or an audit uses. Keeps it loaded between uses.

The runtime and the hub's client are imported late, so that words alone do not pay for them.
"""

import hashlib
import logging
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from halver.errors import UserError
from halver.learning.embeddings.choice import KNOWN_MODELS, default_recipe
from halver.learning.embeddings.recipe import EmbeddingRecipe
from halver.learning.explanation import Embed

if TYPE_CHECKING:
    from halver.learning.embeddings.embedder import Embedder

log = logging.getLogger(__name__)

_loaded: dict[EmbeddingRecipe, "Embedder"] = {}


def short_hash(model: EmbeddingRecipe | str | None) -> str:
    """For file names."""
    return hashlib.sha256(ascii(model).encode()).hexdigest()[:12]


def recipe_of_cache(folder: Path, name: str) -> EmbeddingRecipe:
    """How the embeddings in a project's cache are made. Key them by it, so that none are mixed.

    It is noted in the folder once the model is here, and holds for every machine that shares the
    folder. It changes only when other files take the place of a model's own folder.
    """
    from halver.learning.embeddings.download import local_recipe

    path, noted = folder / f"recipe-{short_hash(name)}", None
    with suppress(OSError, ValueError):
        noted = EmbeddingRecipe.model_validate_json(path.read_bytes())
    with suppress(OSError, UserError):  # loading the model reports what is wrong with it
        holds = noted and (noted.revision or local_recipe(noted))  # a revision can be had again
        if not holds and (local := local_recipe(default_recipe(name))):
            path.write_text(local.model_dump_json(), encoding="utf-8")
            return local
    return noted or default_recipe(name)


def embedder_for(recipe: EmbeddingRecipe, may_download: bool = True) -> "Embedder":
    from loky import cpu_count

    from halver.learning.embeddings.download import fetch_model
    from halver.learning.embeddings.embedder import Embedder

    if (embedder := _loaded.get(recipe)) is None:
        # A job's process has a low priority, so it takes only the cores that are idle.
        embedder = _loaded[recipe] = Embedder(fetch_model(recipe, may_download), cpu_count())
    return embedder


def embed_with(recipe: EmbeddingRecipe | None) -> Embed | None:
    """Embeds a few more texts for a request, if the model is here and still loads."""
    try:
        return embedder_for(recipe, may_download=False).embed if recipe else None
    except UserError as error:
        log.warning("%s", error)
        return None


def embedder_of_audit(recipe: EmbeddingRecipe) -> "Embedder":
    """An audit from an archive may name any files, so only Halver's own defaults are downloaded."""
    from halver.learning.embeddings.download import fetch_model, local_recipe

    if recipe.name in KNOWN_MODELS and not local_recipe(recipe):
        fetch_model(recipe.name if recipe.weights else EmbeddingRecipe(name=recipe.name))
    return embedder_for(local_recipe(recipe) or recipe, may_download=False)


def unload() -> None:
    _loaded.clear()
