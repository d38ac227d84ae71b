"""The prompt that teaches a host's agent to use the tools well."""

from file_search.settings import NodeSettings


def instructions_for(settings: NodeSettings) -> str:
    return (
        "Answer from the attached files. Search them with file_search, and search again with other words "
        "if the hits are thin. Quote snippets verbatim, citing file and line_number."
    )
