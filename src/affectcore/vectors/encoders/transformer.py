"""BERT and its relatives, run by the C++ core from their safetensors."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from affectcore import _core
from affectcore._runtime.arrays import Float32s, Indices
from affectcore.vectors.encoders.weights import read_tensors

_WORDS = "embeddings.word_embeddings.weight"
_FEED_FORWARD = ("intermediate.dense", "output.dense", "output.LayerNorm")
_BERT = ("self.query", "self.key", "self.value", "output.dense", "output.LayerNorm")
_MPNET = ("attn.q", "attn.k", "attn.v", "attn.o", "LayerNorm")


@dataclass(frozen=True)
class _Family:
    attention: tuple[str, ...]
    """The names of a layer's query, key, value, output and norm."""
    counts_from_padding: bool
    """Whether positions start after the padding token's number, rather than at 0."""


_FAMILIES = {
    "bert": _Family(_BERT, False),
    "roberta": _Family(_BERT, True),
    "xlm-roberta": _Family(_BERT, True),
    "camembert": _Family(_BERT, True),
    "mpnet": _Family(_MPNET, True),
}


def is_supported(config: dict[str, Any]) -> bool:
    """Whether `Transformer` computes what this config.json describes."""
    return (
        config.get("model_type", "bert" if "hidden_size" in config else None) in _FAMILIES
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
        and not config.get("auto_map")
    )


class Transformer:
    """The first `depth` layers of a model. With `in_bytes`, their products are taken in 8 bits."""

    def __init__(self, folder: Path, config: dict[str, Any], depth: int, in_bytes: bool) -> None:
        family = _FAMILIES[config.get("model_type", "bert")]
        found = read_tensors(folder)
        # A model with a head has its encoder under a prefix, and early BERTs have other names.
        prefix = next((name.removesuffix(_WORDS) for name in found if name.endswith(_WORDS)), "")
        tensors = {
            name.removeprefix(prefix).replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
            for name, tensor in found.items()
        }

        def module(name: str) -> tuple[Float32s, Float32s]:
            return tensors[f"{name}.weight"].read(), tensors[f"{name}.bias"].read()

        self._words = tensors[_WORDS]
        self._padding = config.get("pad_token_id", 1) if family.counts_from_padding else -1
        self._positions = tensors["embeddings.position_embeddings.weight"].read()
        if types := tensors.get("embeddings.token_type_embeddings.weight"):
            self._positions += types.read()[0]
        buckets = tensors.get("encoder.relative_attention_bias.weight")
        self._bias_of_bucket = buckets.read() if buckets else None
        self.most_tokens = len(self._positions) - self._padding - 1

        self._network = _core.vectors.Transformer(
            config["hidden_size"],
            config["intermediate_size"],
            config["num_attention_heads"],
            config.get("layer_norm_eps", 1e-12),
            module("embeddings.LayerNorm"),
            in_bytes,
        )
        names = [*(f"attention.{name}" for name in family.attention), *_FEED_FORWARD]
        for layer in range(depth):
            self._network.add_layer([module(f"encoder.layer.{layer}.{name}") for name in names])

    def hidden_states(self, ids: Indices, first: int) -> Float32s:
        """From (texts, tokens) to (layers, texts, tokens, values). Layer 0 is the embeddings."""
        # A text may spell out the padding token, which takes no position of its own.
        counted = ids != self._padding
        embedded = self._words.rows(ids)
        embedded += self._positions[counted.cumsum(axis=1) * counted + self._padding]
        return self._network.hidden_states(embedded, self._position_bias(ids.shape[1]), first)

    def _position_bias(self, length: int) -> Float32s | None:
        """MPNet's buckets: 16 each way, exact to 8 tokens apart and then logarithmic to 128."""
        if self._bias_of_bucket is None:
            return None
        reach = length + _core.vectors.BIAS_MARGIN
        offsets = np.arange(-reach, reach + 1)
        starts = [1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 23, 32, 46, 64, 91]
        buckets = np.searchsorted(starts, np.abs(offsets), side="right") + 16 * (offsets < 0)
        return self._bias_of_bucket[buckets].T
