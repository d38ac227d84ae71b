# Langflow copies this file into every saved flow. The behaviour stays in the installed package, so that
# upgrading the package upgrades the flows.
from file_search.hosts.langflow.node import BaseFileSearchComponent, node_inputs, node_outputs


class FileSearchComponent(BaseFileSearchComponent):
    display_name = "File Search"
    description = "Find ranked, quotable lines in attached files. Needs no model or vector store."
    icon = "file-search"
    name = "FileSearch"

    inputs = node_inputs()
    outputs = node_outputs()
