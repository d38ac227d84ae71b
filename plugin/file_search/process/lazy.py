"""What is worked out on first use: the names of a package that is slow to import, patterns, properties."""

import functools
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, AnyStr, cast


def lazy_names(namespace: dict[str, Any], modules: Mapping[str, Sequence[str]]) -> Callable[[str], Any]:
    """A package's `__getattr__`, from its `globals()` and the names that each of its modules gives."""

    def load(name: str) -> Any:
        for module, names in modules.items():
            if name in names:
                namespace[name] = getattr(import_module(f"{namespace['__name__']}.{module}"), name)
                return namespace[name]
        raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")

    return load


def lazy_regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constant: a long pattern takes milliseconds to compile, and a command uses few of them.

    It has a pattern's methods and attributes, but the functions of `re` do not take it.
    """
    return cast(re.Pattern[AnyStr], _LazyPattern(functools.partial(re.compile, pattern, flags)))


class _LazyPattern:
    def __init__(self, compiled: Callable[[], object]) -> None:
        self._compiled = compiled

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, getattr(self._compiled(), name))


if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property as cached_property
else:

    class cached_property(functools.cached_property):
        """Without the lock that Python 3.11 shares between all instances.

        One slow file would hold up every other thread, and a child forked meanwhile would wait for ever.
        """

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))
