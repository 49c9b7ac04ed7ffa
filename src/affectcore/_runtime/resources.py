"""What this process may use: threads, memory and a cache folder."""

import math
import os
import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from affectcore import _core
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import Report

# Below this, asking the system costs more than the allocation is likely to.
_ALWAYS_AFFORDABLE = 64 << 20
_OWN_CGROUPS, _CGROUP_ROOT = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def _fields(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []


def _cgroups(controller: str) -> Iterator[Path]:
    """The process's own control groups, in version 1 or 2, and all above them.

    Slurm sets its limits on the job, some levels up, and a container sees its own as the root.
    """
    for entry in _fields(_OWN_CGROUPS):
        controllers, _, path = entry.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            own = Path(path.lstrip("/"))
            yield from (_CGROUP_ROOT / controllers / group for group in (own, *own.parents))


@cache
def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    for group in _cgroups("cpu"):
        files = "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"
        share = [field for name in files for field in _fields(group / name)]
        if len(share) == 2 and share[0].isdecimal():
            cores = min(cores, math.ceil(int(share[0]) / int(share[1])))
    return max(cores, 1)


def thread_count() -> int:
    """AFFECTCORE_THREADS if set, else OMP_NUM_THREADS (which clusters set), else every core."""
    if chosen := os.environ.get("AFFECTCORE_THREADS"):
        if not chosen.isdecimal() or int(chosen) < 1:
            raise InputError(f"AFFECTCORE_THREADS is {chosen!r}; it must be a whole number from 1.")
        return int(chosen)
    shared = os.environ.get("OMP_NUM_THREADS", "")
    return max(int(shared), 1) if shared.isdecimal() else _usable_cores()


def new_run(report: Report | None = None) -> _core.Run:
    """The threads, Ctrl-C polling and progress for one call into the C++ core."""
    return _core.Run(thread_count(), report)


def available_memory() -> int:
    """Bytes that can still be allocated, under the machine's, job's and process's limits."""
    import resource

    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available]
    address_limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_limit != resource.RLIM_INFINITY:
        room.append(address_limit - used.vms)
    for group in _cgroups("memory"):
        limits = _fields(group / "memory.max") + _fields(group / "memory.limit_in_bytes")
        # What the group's processes hold, without the cached files that the system can drop.
        statistics = dict(pairwise(_fields(group / "memory.stat")))
        held = int(statistics.get("anon") or statistics.get("total_rss") or used.rss)
        room += [int(limit) - held for limit in limits if limit.isdecimal()]
    return max(int(min(room)), 0)


def require_memory(size: int, work: str, remedy: str) -> None:
    """Refuse `work`, before it starts, if its `size` in bytes cannot fit."""
    if size > _ALWAYS_AFFORDABLE and size > (room := available_memory()):
        raise InputError(
            f"{work} needs {size / 1e9:,.1f} GB of memory, and {room / 1e9:,.1f} GB is free. "
            f"{remedy}"
        )


def cache_folder(name: str) -> Path:
    """Where downloads and encoded words are kept: AFFECTCORE_CACHE, or the user's cache."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("AFFECTCORE_CACHE") or user_cache_path("affectcore")) / name
