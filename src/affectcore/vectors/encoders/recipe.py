"""What a model's configuration files say must happen before and after its transformer."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError

# From (words, tokens, values) to (words, values). Batches have no padding to mask.
POOLINGS: dict[str, Callable[[Float32s], Any]] = {
    "cls": lambda tokens: tokens[:, 0],
    "max": lambda tokens: tokens.max(axis=1),
    "mean": lambda tokens: tokens.mean(axis=1),
    "mean_sqrt_len_tokens": lambda tokens: tokens.sum(axis=1) / tokens.shape[1] ** 0.5,
    "weightedmean": lambda tokens: np.average(tokens, 1, np.arange(1, tokens.shape[1] + 1)),
    "lasttoken": lambda tokens: tokens[:, -1],
}
# Older configurations have a flag for each, in the same order.
_FLAGS = [
    "cls_token",
    "max_tokens",
    "mean_tokens",
    "mean_sqrt_len_tokens",
    "weightedmean_tokens",
    "lasttoken",
]
ACTIVATIONS: dict[str, Callable[[Float32s], Any]] = {"Tanh": np.tanh, "Identity": np.asarray}


def read_json(path: Path) -> Any:
    """A configuration file's content; an empty dict if the model has no such file."""
    try:
        return json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise InputError(f"Cannot read {path}: it is not valid JSON ({error}).") from error


@dataclass(frozen=True)
class Recipe:
    """sentence-transformers' steps, for a model that runs without that library."""

    poolings: list[str]
    """Empty if the model has steps that only sentence-transformers knows."""
    unit_length: bool
    lower_case: bool
    most_tokens: int
    prompt: str = ""
    dense: dict[str, str] = field(default_factory=dict)
    """The folder and the activation of each linear layer that follows the pooling."""
    root: str = ""
    """The folder of the tokenizer and the network, inside the model's."""
    static: bool = False
    """Whether the network is only a table of the tokens' vectors."""


def read_recipe(folder: Path, exported: bool) -> Recipe:
    """`exported` says that the model has only an ONNX export, and none of its original weights."""
    modules = read_json(folder / "modules.json")
    root = modules[0]["path"] if modules else ""
    settings = read_json(folder / root / "sentence_bert_config.json")
    most_tokens = settings.get("max_seq_length") or min(
        read_json(folder / root / "tokenizer_config.json").get("model_max_length") or 512,
        read_json(folder / root / "config.json").get("max_position_embeddings") or 512,
    )
    if not modules:
        # A bare export has lost its modules, and most sentence encoders end by normalising.
        return Recipe(["mean"], exported, False, int(most_tokens))

    steps = [module["type"].rpartition(".")[2] for module in modules]
    configs = {
        module["path"]: read_json(folder / module["path"] / "config.json") for module in modules
    }
    general = read_json(folder / "config_sentence_transformers.json")
    prompt = (general.get("prompts") or {}).get(general.get("default_prompt_name")) or ""
    dense = {
        path: configs[path].get("activation_function", "Tanh").rpartition(".")[2]
        for step, module in zip(steps, modules, strict=True)
        for path in [module["path"]]
        if step == "Dense"
    }
    static, unit_length = steps[0] == "StaticEmbedding", steps[-1] == "Normalize"
    pooling = configs[modules[1]["path"]] if steps[1:2] == ["Pooling"] else {}
    poolings = _poolings(pooling)
    start = ["StaticEmbedding"] if static else ["Transformer", "Pooling"]
    known = (
        steps == start + ["Dense"] * len(dense) + ["Normalize"] * unit_length
        and POOLINGS.keys() >= set(poolings)
        and ACTIVATIONS.keys() >= set(dense.values())
        and (not prompt or pooling.get("include_prompt", True))
    )
    lower_case = bool(settings.get("do_lower_case"))
    return Recipe(
        poolings if known else [],
        unit_length,
        lower_case,
        int(most_tokens),
        prompt,
        dense,
        root,
        static,
    )


def _poolings(config: dict[str, Any]) -> list[str]:
    flagged = [
        name
        for name, flag in zip(POOLINGS, _FLAGS, strict=True)
        if config.get(f"pooling_mode_{flag}")
    ]
    named = config.get("pooling_mode") or flagged or "mean"
    return [named] if isinstance(named, str) else list(named)
