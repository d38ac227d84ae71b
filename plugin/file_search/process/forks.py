"""A forked child has its parent's locks, but not the threads that would release them."""

import os
from typing import Protocol
from weakref import WeakSet


class _Renewable(Protocol):
    def _after_fork(self) -> None: ...


_OWNERS: WeakSet[_Renewable] = WeakSet()


def renew_after_fork(owner: _Renewable) -> None:
    """Have each forked child call `owner._after_fork()`, for as long as `owner` lives."""
    _OWNERS.add(owner)


def _renew() -> None:
    for owner in list(_OWNERS):
        owner._after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_renew)
