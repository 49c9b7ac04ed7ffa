import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from affectcore import Vectors, _core
from affectcore.words.frequencies import frequent_words

SHARED = Path(os.environ.get("AFFECTCORE_SHARED", Path(__file__).parents[2] / "shared"))

# A background job starts with Ctrl-C ignored, and the tests of Ctrl-C would then wait for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch, word_tables):
    cache = tmp_path_factory.mktemp("cache")
    (cache / "words").symlink_to(word_tables)
    monkeypatch.setenv("AFFECTCORE_CACHE", str(cache))


@pytest.fixture(scope="session", autouse=True)
def word_tables(request, tmp_path_factory):
    """The languages' tables take seconds to make, so all tests and runs share them."""
    kept = getattr(request.config, "cache", None)
    cache = kept.mkdir("affectcore") if kept else tmp_path_factory.mktemp("words")
    (cache / "words").mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AFFECTCORE_CACHE", str(cache))
        yield cache / "words"


@pytest.fixture(scope="session")
def public_data():
    """The folder of published data sets, which may not be redistributed with the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the published data sets are absent (set AFFECTCORE_SHARED)")
    return SHARED / "data"


@pytest.fixture
def command(capfd, monkeypatch):
    """Runs `affectcore` in this process and gives its exit code, output and messages."""
    from affectcore.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["affectcore", *map(str, arguments)])
        code = 0
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
        if isinstance(code, str):
            print(code, file=sys.stderr)
            code = 1
        return subprocess.CompletedProcess(arguments, code, *capfd.readouterr())

    return run


@pytest.fixture(params=_core.supported_instruction_sets()[:-1])
def rerun_on_lower_instruction_set(request):
    """Reruns the calling file's other tests on each instruction set below the default one."""

    def rerun(names="test"):
        chosen = f"{names} and not instruction_set"
        result = subprocess.run(
            [sys.executable, "-m", "pytest", "-qx", request.path, "-k", chosen],
            env={**os.environ, "AFFECTCORE_SIMD": request.param},
            capture_output=True,
            text=True,
        )
        assert result.returncode == 0, result.stdout

    return rerun


@pytest.fixture(scope="session")
def invented():
    """Vectors for 1,500 common English words, and invented ratings on 1-9 that they predict."""
    rng = np.random.default_rng(0)
    words = pd.Index(frequent_words("en", 1500), name="word")[rng.permutation(1500)]
    matrix = rng.normal(size=(1500, 16)).astype(np.float32)
    values = 5 + 1.3 * matrix[:, :2] + 0.5 * rng.normal(size=(1500, 2))
    ratings = pd.DataFrame(values.clip(1, 9).round(2), words, ["valence", "arousal"])
    return ratings, Vectors(words, matrix)
