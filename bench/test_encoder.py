"""The hot path of encoding: a layer of BERT's size, with random weights."""

import numpy as np
import pytest

from affectcore import _core

WIDTH, INNER = 768, 3072


@pytest.fixture(scope="module")
def layer():
    rng = np.random.default_rng(0)
    square, norm = (WIDTH, WIDTH), (WIDTH,)
    shapes = [*[square] * 4, norm, (INNER, WIDTH), (WIDTH, INNER), norm]
    return [
        (rng.normal(shape == norm, 0.04, shape).astype(np.float32), np.zeros(shape[0], np.float32))
        for shape in shapes
    ]


def load(layer, in_bytes):
    network = _core.vectors.Transformer(WIDTH, INNER, 12, 1e-5, layer[-1], in_bytes)
    network.add_layer(layer)
    return network


def test_round_weights(benchmark, layer):
    benchmark(load, layer, True)


@pytest.mark.parametrize("in_bytes", [True, False], ids=["bytes", "floats"])
@pytest.mark.parametrize("length", [4, 192], ids=["words", "paragraphs"])
def test_layer(benchmark, layer, in_bytes, length):
    embedded = np.random.default_rng(1).normal(size=(384 // length, length, WIDTH))
    network = load(layer, in_bytes)
    states = benchmark(network.hidden_states, embedded.astype(np.float32), None, 1)
    assert states.std() == pytest.approx(1, abs=0.1)
