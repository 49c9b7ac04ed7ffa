"""What a model's configuration files say must happen before and after its transformer."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from affectcore._runtime.arrays import Float32s
from affectcore._runtime.errors import InputError

# From (words, tokens, values) to (words, values). Batches have no padding to mask.
_POOLINGS: dict[str, Callable[[Float32s], Any]] = {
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
WEIGHTS = ("model.safetensors", "pytorch_model.bin")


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
    unit_length: bool
    lower_case: bool
    most_tokens: int

    def pool(self, tokens: Float32s) -> Float32s:
        parts = [_POOLINGS[name](tokens) for name in self.poolings]
        pooled: Float32s = np.concatenate(parts, axis=1, dtype=np.float32)
        if self.unit_length:
            pooled /= np.maximum(np.linalg.norm(pooled, axis=1, keepdims=True), 1e-12)
        return pooled


def read_recipe(folder: Path) -> Recipe | None:
    """None if the model has steps that only sentence-transformers knows."""
    modules = read_json(folder / "modules.json")
    settings = read_json(folder / "sentence_bert_config.json")
    most_tokens = settings.get("max_seq_length") or min(
        read_json(folder / "tokenizer_config.json").get("model_max_length") or 512,
        read_json(folder / "config.json").get("max_position_embeddings") or 512,
    )
    if not modules:
        # A bare export has lost its modules, and most sentence encoders end by normalising.
        exported = not any((folder / name).exists() for name in WEIGHTS)
        return Recipe(["mean"], exported, False, int(most_tokens))

    steps = [module["type"].rpartition(".")[2] for module in modules]
    if steps not in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"]):
        return None
    if read_json(folder / "config_sentence_transformers.json").get("default_prompt_name"):
        return None
    pooling = read_json(folder / modules[1]["path"] / "config.json")
    flagged = [
        name
        for name, flag in zip(_POOLINGS, _FLAGS, strict=True)
        if pooling.get(f"pooling_mode_{flag}")
    ]
    named = pooling.get("pooling_mode") or flagged or "mean"
    poolings = [named] if isinstance(named, str) else list(named)
    if not _POOLINGS.keys() >= set(poolings):
        return None
    lower_case = bool(settings.get("do_lower_case"))
    return Recipe(poolings, "Normalize" in steps, lower_case, int(most_tokens))
