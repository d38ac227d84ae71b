"""What a node offers a model, wherever its files are."""

from abc import ABC, abstractmethod
from typing import Any

from file_search.settings import NodeSettings
from file_search.tools import offered_tools
from file_search.tools.instructions import instructions_for
from file_search.tools.naming import Naming


class Offer(ABC):
    _naming: Naming

    @property
    @abstractmethod
    def settings(self) -> NodeSettings:
        """The node's settings, as attributes."""

    def tool_schemas(self) -> list[dict[str, Any]]:
        """Each tool's `name`, `description` and JSON Schema `parameters`."""
        return [self._naming.schema(tool.schema(self.settings)) for tool in offered_tools(self.settings)]

    @property
    def instructions(self) -> str:
        """A short prompt on using the offered tools well."""
        return self._naming.described(instructions_for(self.settings))
