"""Models that the core runs from their safetensors, against a plain NumPy transformer."""

import shutil
import sys

import numpy as np
import pytest
from scipy.special import erf, softmax

from affectcore import InputError, _core
from affectcore._runtime.resources import cache_folder
from affectcore.vectors import as_source

FAMILIES = ["bert", "mpnet", "roberta", "xlm-roberta"]
TEXTS = {
    "joy": [4],
    "Joyful": [4, 5],
    "calm [PAD] joy": [6, 1, 4],
    "joyful calm é " * 35: [4, 5, 6, 7] * 35,  # Reaches MPNet's farthest bucket.
    "calm " * 200: [6] * 148,  # Cut at max_seq_length.
}


def unit(values):
    return values / np.linalg.norm(values, axis=-1, keepdims=True)


def hidden_states(files, ids):
    tensors, family = files["model.safetensors"], files["config.json"]["model_type"]
    modules = iter([name[:-5] for name in tensors if name.endswith(".bias")])

    def linear(x):
        name = next(modules)
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    def norm(x):
        name, centred = next(modules), x - x.mean(axis=1, keepdims=True)
        scaled = centred / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        return scaled * tensors[f"{name}.weight"] + tensors[f"{name}.bias"]

    places, bias = np.arange(len(ids)), 0
    x = tensors["embeddings.word_embeddings.weight"][ids].astype(float)
    if family == "mpnet":
        far = np.abs(places[:, None] - places)
        coarse = np.minimum(8 + (2 * np.log2(np.maximum(far, 8) / 8)).astype(int), 15)
        buckets = np.where(far < 8, far, coarse) + 16 * (places[:, None] < places)
        bias = tensors["encoder.relative_attention_bias.weight"][buckets].transpose(2, 0, 1)
    else:
        x += tensors["embeddings.token_type_embeddings.weight"][0]
    if family != "bert":
        places = np.where(ids == 1, 1, 1 + np.cumsum(ids != 1))
    states = [x := norm(x + tensors["embeddings.position_embeddings.weight"][places])]
    for _ in range(3):
        q, k, v = (linear(x).reshape(len(x), 4, -1).swapaxes(0, 1) for _ in "qkv")
        weights = softmax(q @ k.swapaxes(1, 2) / np.sqrt(q.shape[2]) + bias, axis=2)
        x = norm(x + linear((weights @ v).swapaxes(0, 1).reshape(x.shape)))
        inner = linear(x)
        states.append(x := norm(x + linear(inner * (1 + erf(inner / np.sqrt(2))) / 2)))
    return np.array(states)


def layer_means(files, texts=TEXTS):
    """By layer, text and value."""
    states = [hidden_states(files, np.array([2, *ids, 3])) for ids in texts.values()]
    return np.stack([part.mean(axis=1) for part in states], axis=1)


def distance(spec, expected, texts=TEXTS):
    return np.linalg.norm(as_source(spec).embed(texts).matrix - expected, axis=1).max()


@pytest.fixture
def plain_install(monkeypatch):
    for name in "torch", "sentence_transformers", "onnxruntime":
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.parametrize("family", FAMILIES)
def test_output_and_layers(tmp_path, tiny, family, plain_install):
    files = tiny.transformer(family)
    folder, layers = tiny.write(tmp_path, files), unit(layer_means(files))
    assert distance(folder, layers[3]) < 1e-5
    assert distance(f"{folder}#layers=0", layers[0]) < 1e-5
    assert distance(f"{folder}#layers=2", layers[2]) < 0.03
    assert distance(f"{folder}#layers=1-3", layers[1:].mean(axis=0)) < 0.03


@pytest.mark.parametrize("option", ["", "#layers=1-3"])
def test_a_vector_depends_on_neither_batch_nor_threads(tmp_path, tiny, monkeypatch, option):
    spec = f"{tiny.write(tmp_path, tiny.transformer('mpnet'))}{option}"
    rng = np.random.default_rng(0)
    lengths = [*rng.integers(1, 8, 300), *[21] * 30]
    texts = [" ".join(rng.choice(["joy", "calm", "é"], length)) for length in lengths]
    monkeypatch.setenv("AFFECTCORE_THREADS", "3")
    together = as_source(spec).embed(texts).matrix
    shutil.rmtree(cache_folder("encoders"))
    monkeypatch.setenv("AFFECTCORE_THREADS", "1")
    source = as_source(spec)
    assert np.array_equal(together[::7], [source.embed([text]).matrix[0] for text in texts[::7]])


@pytest.mark.parametrize(
    "pattern", [[1], [-1], [1, -1], [1, 1, 0, 0], [1] + [0] * 63, [1, 1] + [0] * 62]
)
def test_the_largest_byte_products_do_not_overflow(pattern):
    """Weights and activations that are alike give the largest sums that their scales allow."""
    signs = np.resize(pattern, 128).astype(np.float32)
    zeros, ones = np.zeros(128, np.float32), np.ones(128, np.float32)
    nothing, constant = (np.zeros((128, 128), np.float32), zeros), (zeros, signs)
    aligned = np.outer(np.linspace(-1, 1, 128), signs) / np.abs(signs).sum()
    layer = [nothing] * 4 + [constant, (aligned, zeros), (np.eye(128), zeros), (ones, zeros)]
    states = []
    for in_bytes in False, True:
        network = _core.vectors.Transformer(128, 128, 2, 1e-5, constant, in_bytes)
        network.add_layer(layer)
        states.append(network.hidden_states(np.ones((1, 1, 128)), None, 1))
    np.testing.assert_allclose(*states, atol=0.05)


def test_only_the_layers_needed_are_read(tmp_path, tiny):
    files = tiny.transformer()
    expected = unit(layer_means(files))[2]
    del files["model.safetensors"]["encoder.layer.2.output.dense.weight"]
    assert distance(f"{tiny.write(tmp_path, files)}#layers=2", expected) < 0.03
    with pytest.raises(InputError, match=r"lack 'encoder\.layer\.2\.output\.dense\.weight'"):
        as_source(tmp_path).embed(["joy"])


@pytest.mark.parametrize("layout", ["float16", "bfloat16", "early names", "shards", "subfolder"])
def test_layouts_of_weights(tiny, hub, layout, plain_install):
    files = tiny.transformer()
    expected, tensors = unit(layer_means(files))[3], files.pop("model.safetensors")
    if layout == "float16":
        tensors = {name: array.astype(np.float16) for name, array in tensors.items()}
    elif layout == "bfloat16":
        tensors = {name: (a.view(np.uint32) >> 16).astype(np.uint16) for name, a in tensors.items()}
    elif layout == "early names":
        tensors = {
            f"bert.{name}".replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta"): a
            for name, a in tensors.items()
        }
    if layout == "shards":
        shards = {name: f"model-{at % 2}.safetensors" for at, name in enumerate(tensors)}
        files["model.safetensors.index.json"] = {"weight_map": shards}
        for name, shard in shards.items():
            files.setdefault(shard, {})[name] = tensors[name]
    else:
        files["model.safetensors"] = tensors
    if layout == "subfolder":
        files["modules.json"][0]["path"] = "0_Transformer"
        for name in [name for name in files if not name.startswith(("modules", "1_"))]:
            files[f"0_Transformer/{name}"] = files.pop(name)
    hub.add("org/model", files)
    assert distance("hf:org/model", expected) < (0.03 if "16" in layout else 1e-5)


def test_a_bert_with_only_its_vocabulary(tmp_path, tiny, plain_install):
    files, texts = tiny.transformer(), {"Joyful calm": [4, 5, 6]}
    del files["tokenizer.json"], files["modules.json"]
    files["vocab.txt"] = b"[UNK]\n[PAD]\n[CLS]\n[SEP]\njoy\n##ful\ncalm\n"
    assert distance(tiny.write(tmp_path, files), layer_means(files, texts)[3], texts) < 1e-4


def with_dense_layer_and_prompt(tiny, family):
    files = tiny.transformer(family, steps=["Transformer", "Pooling", "Dense", "Normalize"])
    weight = np.random.default_rng(1).normal(0, 0.1, (5, 76)).astype(np.float32)
    files["2_Dense/model.safetensors"] = {"linear.weight": weight, "linear.bias": weight[:, 0]}
    files["2_Dense/config.json"] = {
        "in_features": 76,
        "out_features": 5,
        "activation_function": "torch.nn.modules.activation.Tanh",
    }
    prompts = {"prompts": {"query": "calm "}, "default_prompt_name": "query"}
    return files | {"config_sentence_transformers.json": prompts}, weight


def test_a_dense_layer_and_a_prompt(tiny, hub, plain_install):
    files, weight = with_dense_layer_and_prompt(tiny, "bert")
    hub.add("org/model", files)
    texts = {"joy": [6, 4], "calm": [6, 6]}
    expected = unit(np.tanh(layer_means(files, texts)[3] @ weight.T + weight[:, 0]))
    assert distance("hf:org/model", expected, texts) < 1e-5


def test_against_sentence_transformers(tmp_path, tiny):
    library = pytest.importorskip("sentence_transformers")
    for family in FAMILIES:
        folder = tiny.write(tmp_path / family, with_dense_layer_and_prompt(tiny, family)[0])
        assert distance(folder, library.SentenceTransformer(str(folder)).encode([*TEXTS])) < 1e-5


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("layers=2-4", "has no layer 4. Its layers are 1 to 3"),
        ("layers=3-2", "lowest to the highest"),
        ("layers=", "#layers=2-6"),
        ("layers=-1", "#layers=2-6"),
        ("colour=red", "Cannot understand #colour=red"),
    ],
)
def test_bad_layers(tiny, hub, option, message):
    for model in hub.add("org/model", tiny.transformer()), "hf:org/model":
        with pytest.raises(InputError, match=message):
            as_source(f"{model}#{option}").embed(["joy"])
    assert "model.safetensors" not in hub.served


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "t5"}, "needs a BERT, MPNet, RoBERTa or XLM-R"),
        ({"hidden_act": "relu"}, "needs a BERT, MPNet, RoBERTa or XLM-R"),
        ({"intermediate_size": 131}, "do not fit the sizes in its config"),
        ({"num_attention_heads": 5}, "do not fit the sizes in its config"),
    ],
)
def test_a_configuration_that_cannot_be_run(tmp_path, tiny, change, message):
    files = tiny.transformer()
    files["config.json"] |= change
    with pytest.raises(InputError, match=message):
        as_source(f"{tiny.write(tmp_path, files)}#layers=1").embed(["joy"])


@pytest.mark.parametrize(("size", "message"), [(50, "not a safetensors"), (90_000, "cut short")])
def test_cut_weights(tmp_path, tiny, size, message):
    file = tiny.write(tmp_path, tiny.transformer()) / "model.safetensors"
    file.write_bytes(file.read_bytes()[:size])
    with pytest.raises(InputError, match=message):
        as_source(tmp_path).embed(["joy"])


def test_every_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set("(output_and_layers or neither_batch or overflow)")
