"""The limits that a scheduler or a container sets, in both versions of control groups."""

import pytest

from affectcore._runtime import resources

VERSION_1 = {
    "own": "4:memory:/slurm/job_7/step_0\n2:cpu,cpuacct:/slurm/job_7/step_0\n0::/",
    "memory/memory.limit_in_bytes": "9223372036854771712",
    "memory/slurm/job_7/memory.limit_in_bytes": "5000000",
    "memory/slurm/job_7/memory.stat": "cache 3000000\nrss 0\ntotal_rss 1000000",
    "cpu,cpuacct/slurm/job_7/cpu.cfs_quota_us": "50000",
    "cpu,cpuacct/slurm/job_7/cpu.cfs_period_us": "100000",
}
VERSION_2 = {
    "own": "0::/job_7/step_0",
    "job_7/step_0/memory.max": "max",
    "job_7/step_0/cpu.max": "max 100000",
    "job_7/memory.max": "5000000",
    "job_7/memory.stat": "anon 1000000\nfile 3000000",
    "job_7/cpu.max": "100000 100000",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2], ids=["version 1", "version 2"])
def test_a_jobs_limits_hold_for_its_steps(tmp_path, monkeypatch, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content + "\n")
    monkeypatch.setattr(resources, "_OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(resources, "_CGROUP_ROOT", tmp_path)
    assert resources.available_memory() == 4_000_000
    assert resources._usable_cores.__wrapped__() == 1
