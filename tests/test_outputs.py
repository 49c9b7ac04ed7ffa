import signal
import subprocess
import sys

import pytest

from affectcore import InputError
from affectcore._runtime.outputs import check_outputs, replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    target = tmp_path / "norms.csv"
    target.write_text("old")

    def fail_midway():
        with replacing(target) as temporary:
            temporary.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_midway()
    assert target.read_text() == "old"
    assert list(tmp_path.iterdir()) == [target]


def test_a_link_and_the_permissions_survive(tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "link.csv"
    real.write_text("old")
    real.chmod(0o640)
    link.symlink_to(real)
    with replacing(link) as temporary:
        temporary.write_text("new")
    assert link.is_symlink()
    assert real.read_text() == "new"
    assert real.stat().st_mode & 0o777 == 0o640


def test_outputs_are_refused_before_the_work(tmp_path):
    source, alias = tmp_path / "ratings.csv", tmp_path / "alias.csv"
    source.write_text("word,valence")
    alias.hardlink_to(source)
    with pytest.raises(InputError, match="also an input"):
        check_outputs([alias], [source])
    with pytest.raises(InputError, match="two outputs"):
        check_outputs([tmp_path / "a.csv", tmp_path / "a.csv"], [])
    with pytest.raises(InputError, match="Cannot write"):
        check_outputs([tmp_path / "absent" / "a.csv"], [])
    with pytest.raises(InputError, match="folder"):
        check_outputs([tmp_path], [])


FULL_DISK = """
import resource, signal, sys
import pandas as pd
from affectcore.cli.terminal import run
from affectcore.io import write_table
signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
table = pd.DataFrame({"n": range(400)})
how = sys.argv[1]
run(lambda: print("x" * 2000, end="") if how == "print" else write_table(table, how or None))
"""


@pytest.mark.parametrize("how", ["", "print", "out.xlsx"])
def test_a_full_disk_is_one_line_and_an_error(tmp_path, how):
    with (tmp_path / "stdout").open("wb") as stdout:
        command = [sys.executable, "-Bu", "-c", FULL_DISK, how]
        done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr == b"Error: the output could not be written (File too large).\n"
    assert [file.name for file in tmp_path.iterdir()] == ["stdout"]


def test_termination_leaves_no_partial_file(tmp_path):
    def terminate_midway():
        with replacing(tmp_path / "norms.csv") as temporary:
            temporary.write_text("half")
            assert callable(signal.getsignal(signal.SIGTERM))
            signal.raise_signal(signal.SIGTERM)

    with pytest.raises(SystemExit, match="143"):
        terminate_midway()
    assert not list(tmp_path.iterdir())
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
