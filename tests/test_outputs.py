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
