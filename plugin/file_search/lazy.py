"""Names that load on first use, for a package whose modules are slow to import."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from typing import Any


def lazy_names(namespace: dict[str, Any], modules: Mapping[str, Sequence[str]]) -> Callable[[str], Any]:
    """A module's `__getattr__`, from its `globals()` and the names that each module of `file_search` gives."""

    def load(name: str) -> Any:
        for module, names in modules.items():
            if name in names:
                namespace[name] = getattr(import_module(f"file_search.{module}"), name)
                return namespace[name]
        raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")

    return load
