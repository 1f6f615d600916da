"""Finds an embedding model's files: in a folder, in the local cache, or on the Hugging Face hub."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import huggingface_hub as hub
from huggingface_hub import constants

from halver.errors import UserError
from halver.learning.embeddings import instructions
from halver.learning.embeddings.choice import PINNED, default_recipe
from halver.learning.embeddings.recipe import EmbeddingRecipe

_TOKENIZER = "tokenizer.json"
_SAFETENSORS = "model.safetensors"
_NETWORKS = [  # cheapest first
    "onnx/model_quantized.onnx",
    "onnx/model_quint8_avx2.onnx",
    "onnx/model.onnx",
    "model.onnx",
    _SAFETENSORS,
]


class ModelUnavailableError(UserError):
    """The embedding model cannot be downloaded or read. Words alone still work."""


class ModelFiles(NamedTuple):
    network: Path
    tokenizer: Path
    recipe: EmbeddingRecipe
    """With nothing left open."""


def fetch_model(wanted: str | EmbeddingRecipe, may_download: bool = True) -> ModelFiles:
    """The files of a recipe, or of a hub name or folder. Downloads them unless they are here."""
    recipe = default_recipe(wanted) if isinstance(wanted, str) else wanted
    found = _matching(recipe, _local_folders(recipe))
    if found is None and may_download and not _own_folder(recipe):
        found = _matching(recipe, [_download(recipe)])
    if found is None:
        raise ModelUnavailableError(_why_unavailable(recipe, may_download))
    if found.network.name == _SAFETENSORS:
        return found._replace(network=_converted(recipe.name, found.network))
    return found


def local_recipe(recipe: EmbeddingRecipe) -> EmbeddingRecipe | None:
    """The recipe with nothing left open, if this machine has files that fit it."""
    found = _matching(recipe, _local_folders(recipe))
    return found.recipe if found else None


def _matching(recipe: EmbeddingRecipe, folders: Iterable[Path]) -> ModelFiles | None:
    for folder in folders:
        tokenizer = folder / _TOKENIZER
        weights = next((file for file in _candidates(recipe) if (folder / file).is_file()), None)
        if weights is None or not tokenizer.is_file():
            continue
        fingerprint = _digest(folder / weights) + _digest(tokenizer)
        if recipe.fingerprint in (None, fingerprint):
            settled = {
                "revision": None if _own_folder(recipe) else folder.name,
                "weights": weights,
                "fingerprint": fingerprint,
            } | _how_to_run(recipe, folder, fingerprint)
            return ModelFiles(folder / weights, tokenizer, recipe.model_copy(update=settled))
    return None


def _candidates(recipe: EmbeddingRecipe) -> list[str]:
    return [recipe.weights] if recipe.weights else _NETWORKS


def _own_folder(recipe: EmbeddingRecipe) -> Path | None:
    folder = Path(recipe.name).expanduser()
    return folder if folder.is_dir() else None


def _local_folders(recipe: EmbeddingRecipe) -> list[Path]:
    if folder := _own_folder(recipe):
        return [folder]
    try:  # the latest revision too, since most commits leave the weights as they are
        found = [
            hub.try_to_load_from_cache(recipe.name, _TOKENIZER, revision=revision)
            for revision in dict.fromkeys([recipe.revision, None])
        ]
    except ValueError:  # not a name that the hub allows
        return []
    return [Path(tokenizer).parent for tokenizer in found if isinstance(tokenizer, str)]


def _download(recipe: EmbeddingRecipe) -> Path:
    name, revision = recipe.name, recipe.revision
    try:
        about = hub.model_info(name, revision=revision, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT)
        published = [file.rfilename for file in about.siblings or []]
        networks = [file for file in _candidates(recipe) if file in published]
        for file in [*{"config.json", *instructions.FILES}.intersection(published), *networks[:1]]:
            hub.hf_hub_download(name, file, revision=revision)
        # Last, so that a download that breaks off is not taken for a whole one.
        return Path(hub.hf_hub_download(name, _TOKENIZER, revision=revision)).parent
    except Exception as error:  # the hub's client lets its transport's own errors through
        version = f", revision {revision}," if revision else ""
        raise ModelUnavailableError(
            f"The embedding model {name}{version} is not on this machine "
            "and could not be downloaded."
        ) from error


def _why_unavailable(recipe: EmbeddingRecipe, may_download: bool) -> str:
    if recipe.fingerprint and _local_folders(recipe):
        return recipe.mismatch
    if not may_download:
        return f"The embedding model {recipe.name} is not on this machine."
    return (
        f"The embedding model {recipe.name} needs a {_TOKENIZER} and an ONNX or safetensors file."
    )


def _how_to_run(recipe: EmbeddingRecipe, folder: Path, fingerprint: str) -> dict[str, object]:
    try:
        if recipe.prefix is not None:
            return {"pooling": recipe.pooling or instructions.first_release_pooling(folder)}
        # A copy of a default is that default, whatever its folder is called.
        copied = (pinned for pinned in PINNED.values() if pinned.fingerprint == fingerprint)
        return instructions.follow(next(copied, recipe), folder)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        cause = error if isinstance(error, ValueError) else "its configuration has an unknown form"
        raise ModelUnavailableError(
            f"Halver cannot run the embedding model {recipe.name} as its makers say: {cause}."
        ) from error


def _digest(file: Path) -> str:
    status = file.stat()
    return _remembered_digest(file, status.st_ino, status.st_size, status.st_ctime_ns)


@lru_cache
def _remembered_digest(file: Path, *_version: int) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:32]


def _converted(name: str, weights: Path) -> Path:
    from halver.learning.embeddings.conversion import bert_to_onnx  # slow to import, rarely needed

    try:
        target = hub.cached_assets_path("halver") / f"{_digest(weights)}.onnx"
        if not target.is_file():
            with TemporaryDirectory(dir=target.parent) as scratch:
                draft = Path(scratch) / target.name
                draft.write_bytes(bert_to_onnx(weights.parent))
                draft.replace(target)
    except Exception as error:  # safetensors raises a plain subclass of Exception
        raise ModelUnavailableError(
            f"The embedding model {name} has no ONNX file and could not be converted: {error}."
        ) from error
    return target
