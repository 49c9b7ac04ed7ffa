"""What this process may use: threads, memory and a cache folder."""

import os
from functools import cache
from pathlib import Path

from affectcore import _core
from affectcore._runtime.errors import InputError
from affectcore._runtime.progress import Report

# Below this, asking the system costs more than the allocation is likely to.
_ALWAYS_AFFORDABLE = 64 << 20


@cache
def _usable_cores() -> int:
    from joblib import cpu_count  # Honours affinity and container quotas.

    return int(cpu_count())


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
    """Bytes that can still be allocated, under the machine's, container's and process's limits."""
    import resource

    import psutil

    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available]
    address_limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if address_limit != resource.RLIM_INFINITY:
        room.append(address_limit - used.vms)
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (quota := container.read_text().strip()).isdecimal():
        room.append(int(quota) - used.rss)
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
