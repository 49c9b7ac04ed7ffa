"""Small files with known contents or faults."""

import json
import re
import warnings
from pathlib import Path

import numpy as np
import pytest

from affectcore import InputError, load_vectors

HERE = Path(__file__).parent
CASES = [
    pytest.param(name, case, id=f"{name}{case.get('options', '')}")
    for name, main in json.loads((HERE / "expected.json").read_text()).items()
    for case in [main, *main.get("variants", [])]
]


@pytest.mark.parametrize(("name", "case"), CASES)
def test_case(name, case):
    path = HERE / "cases" / name
    if "error" in case:
        with pytest.raises(InputError, match=f"{name}: .*{case['error']}"):
            load_vectors(path)
        return
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        vectors = load_vectors(path, **case.get("options", {}))
    assert vectors.words == case["words"]
    assert vectors.matrix.dtype == np.float32
    assert vectors.matrix.flags.c_contiguous
    np.testing.assert_allclose(vectors.matrix, case["vectors"], rtol=0, atol=case.get("atol", 0))
    assert len(notices) == ("warn" in case)
    if notices:
        assert re.search(case["warn"], str(notices[0].message))
