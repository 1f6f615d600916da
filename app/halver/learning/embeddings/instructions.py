"""How a model's makers say to run it: in its sentence-transformers files, or on its page."""

import json
import re
from pathlib import Path
from typing import Any

from halver.learning.embeddings.recipe import EmbeddingRecipe

POOLING = "1_Pooling/config.json"
_MODULES = "modules.json"
_PROMPTS = "config_sentence_transformers.json"
_INPUT = "sentence_bert_config.json"
FILES = (POOLING, _MODULES, _PROMPTS, _INPUT)

# Their files leave these out.
_PREFIX_BY_NAME = {r"\be5-(?!.*instruct)": "query: ", r"nomic-embed-text": "classification: "}
_CLS_BY_NAME = r"\bbge-|arctic-embed|mxbai-embed"
_PROMPT_NAMES = ("classification", "document", "passage")  # a query's prompt is for searching
_POOLINGS = {
    "mean": "mean",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",  # the same at unit length
    "cls": "cls",
    "cls_token": "cls",
    "lasttoken": "last",
}


def follow(recipe: EmbeddingRecipe, folder: Path) -> dict[str, object]:
    """The fields of the recipe that the makers decide. A ValueError says what cannot be run."""
    for module in _read(folder / _MODULES):
        kind = module["type"].rpartition(".")[2]
        if kind not in ("Transformer", "Normalize") and module["path"] != "1_Pooling":
            raise ValueError(f"it has a {kind} layer")
    name, pooling = Path(recipe.name).name.lower(), _read(folder / POOLING)
    prefix, reading = _prefix(name, _read(folder / _PROMPTS)), _read(folder / _INPUT)
    if prefix and not pooling.get("include_prompt", True):
        raise ValueError("it leaves its prompt out of the pooling")
    return {
        "prefix": prefix,
        "reads_end": recipe.reads_end,
        "pooling": _pooling(name, pooling),
        "token_limit": min(recipe.token_limit, reading.get("max_seq_length") or recipe.token_limit),
        "lower_case": bool(reading.get("do_lower_case")),
    }


def first_release_pooling(folder: Path) -> str:
    """A model file of version 1 keeps its scores only with the pooling that it was made with."""
    return "cls" if _read(folder / POOLING).get("pooling_mode_cls_token") else "mean"


def _prefix(name: str, config: dict[str, Any]) -> str:
    prompts = {key.lower(): text for key, text in (config.get("prompts") or {}).items()}
    choices = [
        prompts.get(str(config.get("default_prompt_name")).lower()),
        *(prefix for pattern, prefix in _PREFIX_BY_NAME.items() if re.search(pattern, name)),
        *map(prompts.get, _PROMPT_NAMES),
    ]
    return next(filter(None, choices), "")


def _pooling(name: str, config: dict[str, Any]) -> str:
    flags = [key for key in config if key.startswith("pooling_mode_") and config[key]]
    modes = config.get("pooling_mode") or [key.removeprefix("pooling_mode_") for key in flags]
    mode = modes if isinstance(modes, str) else " and ".join(modes)
    if not mode:
        return "cls" if re.search(_CLS_BY_NAME, name) else "mean"
    if mode not in _POOLINGS:
        raise ValueError(f"it pools by {mode}")
    return _POOLINGS[mode]


def _read(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ValueError(f"its {file.name} is damaged") from error
