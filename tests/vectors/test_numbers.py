"""The text parser against NumPy, which is what gensim uses."""

import random
from decimal import Decimal

import numpy as np
import pytest

from affectcore import InputError, load_vectors


def assert_parsed_as_numpy_does(write, fields, width=50):
    fields = fields[: len(fields) // width * width]
    lines = [f"w{at} 1 " + " ".join(fields[at : at + width]) for at in range(0, len(fields), width)]
    ours = load_vectors(write("\n".join(lines))).matrix[:, 1:].ravel()
    theirs = np.array([float(field) for field in fields]).astype(np.float32)
    wrong = np.flatnonzero(ours.view(np.uint32) != theirs.view(np.uint32))
    assert [fields[at] for at in wrong] == []


@pytest.mark.parametrize(
    "style", ["%.6f", "%.5g", "%.9g", "%.14f", "%.15f", "%.18e", "%r", "%+.3E"]
)
def test_common_spellings(write, style):
    rng = np.random.default_rng(0)
    values = rng.normal(size=5000) * 10.0 ** rng.integers(-6, 3, size=5000)
    assert_parsed_as_numpy_does(write, [style % value for value in values.tolist()])


def test_values_near_halfway_between_floats(write):
    bits = np.random.default_rng(1).integers(1, 0x7F000000, size=1500, dtype=np.uint32)
    low, high = bits.view(np.float32).tolist(), (bits + 1).view(np.float32).tolist()
    halfway = [Decimal((a + b) / 2) for a, b in zip(low, high, strict=True)]
    fields = [f"{value:.{digits}e}" for value in halfway for digits in (8, 14, 16, 17, 22, 60)]
    small = np.random.default_rng(2).uniform(-9, 1, size=500)
    for value in (10**small).astype(np.float32):
        middle = Decimal((float(value) + float(np.nextafter(value, np.float32(99)))) / 2)
        fields += [f"{float(middle):.{n}{style}}" for n in (13, 15, 18, 25) for style in "ef"]
    assert_parsed_as_numpy_does(write, fields)


@pytest.mark.parametrize("width", [1, 7, 2000])
def test_any_run_of_digits(write, width):
    rng = random.Random(2)

    def digits(most):
        return "".join(rng.choices("0000123456789", k=rng.randint(0, most)))

    def field():
        body = rng.choice([digits(1), digits(22)]) + rng.choice([".", ""])
        body += (digits(30) if "." in body else "") or "0"
        return rng.choice(["", "-", "+"]) + body + rng.choice(["", "", "e-7", "E+03", "e-50"])

    edges = ["-0.0", "0.", ".5", "1e-400", "0e999999999999", "1.4e-45", "3.4028235e38"]
    assert_parsed_as_numpy_does(write, edges + [field() for _ in range(6000)], width)


@pytest.mark.parametrize(
    "field", ["-", ".", "1e", "1e+", "0.5x", "0..5", "--1", "0x10", "0.5é", "na"]
)
def test_what_is_not_a_number(write, field):
    with pytest.raises(InputError, match=r"line 3 has .*, which is not a number"):
        load_vectors(write(f"2 4\na 1 2 3 4\nb 0.5 {field} 0.12345678 0.12345678\n"))


def test_every_instruction_set(rerun_on_lower_instruction_set):
    rerun_on_lower_instruction_set()
