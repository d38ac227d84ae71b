"""How many cores this process may really use. Every pool is sized from here."""

import math
import os
from contextlib import suppress

# cgroup v2 has the quota and its period in one file, and v1 in two.
_QUOTA_FILES = (
    ("/sys/fs/cgroup/cpu.max",),
    ("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
)


def usable_cores() -> int:
    """The machine's cores, less what an affinity mask or a container's quota withholds."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for paths in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # No such file, or "max" for no quota.
            quota, period = (int(number) for path in paths for number in _words_of(path))
            if quota > 0:
                cores = min(cores, math.ceil(quota / period))
    return cores


def _words_of(path: str) -> list[str]:
    with open(path, encoding="ascii") as stream:
        return stream.read().split()
