"""The node's form. A saved flow lacks the fields that came after it, so each needs a harmless default."""

from typing import Any, get_args

from lfx import io

from file_search.extract.registry import registry
from file_search.hosts.forms import TEXT_FIELDS
from file_search.settings import Mode, NodeSettings
from file_search.tools.search_contract import SearchArguments

ARGUMENTS = ("query", "alternatives", "top_k", "per_file", "file", "context_lines")
"""In tool mode Langflow hides these, and the agent gives them."""
_ON_THE_CANVAS = (
    "files",
    "attachments",
    "conversation",
    "query",
    "top_k",
    "mode",
    "navigation",
    "tables",
    "whole_files",
)
# A change to what the agent is offered must reach the canvas's list of actions at once.
_CHANGE_THE_TOOLS = ("navigation", "tables", "page_images", "tool_prefix", "files_description")

# Where a field has no help here, it has the description of its setting or argument.
_HELP = TEXT_FIELDS | {
    "files": "Searched in every run of this flow.",
    "attachments": "Searched in this run only: the files of a Chat Input, Message History or Read File, "
    "or the text of any other component.",
    "conversation": "Also searches the files sent earlier in this session.",
    "alternatives": "Other wordings, one to a line.",
    "per_file": "The most from one file. 0 is no limit.",
    "navigation": "In Tool Mode, also offers the agent list_files, read_file and grep_files.",
    "tables": "In Tool Mode, also offers the agent query_tables. Needs the extra 'tables'.",
    "page_images": "In Tool Mode, also offers the agent view_page. The model must take a picture in a tool's "
    "result, which OpenAI's Chat Completions does not.",
    "tool_prefix": "For an agent with several of these nodes: with hr, the tool is hr_file_search.",
    "files_description": "Tells the agent what these files are.",
    "whole_files": "Lifts the cuts of Max Text Bytes and Max PDF Pages.",
    "metadata_keys": "The metadata keys that the agent may filter by, with commas between them.",
}


def node_inputs() -> list[Any]:
    connectable = ["Message", "Data", "JSON", "DataFrame", "Table"]
    return [
        _field(io.FileInput, "files", "Files", file_types=list(registry().extractors), is_list=True),
        _field(io.HandleInput, "attachments", "Attachments", input_types=connectable, is_list=True),
        _field(io.BoolInput, "conversation", "Keep Earlier Uploads"),
        _field(io.MessageTextInput, "query", "Query"),
        _field(io.MultilineInput, "alternatives", "Alternatives"),
        _field(io.IntInput, "top_k", "Number of Results"),
        _field(io.IntInput, "per_file", "Results Per File", value=0),
        _field(io.MessageTextInput, "file", "Only In"),
        _field(io.IntInput, "context_lines", "Context Lines"),
        _field(io.DropdownInput, "mode", "Mode", options=list(get_args(get_args(Mode)[0]))),
        _field(io.BoolInput, "navigation", "Navigation Tools"),
        _field(io.BoolInput, "tables", "SQL on Tables"),
        _field(io.BoolInput, "page_images", "Page Images"),
        _field(io.StrInput, "tool_prefix", "Tool Name Prefix"),
        _field(io.StrInput, "files_description", "Description of the Files"),
        _field(io.BoolInput, "whole_files", "Read Whole Files"),
        _field(io.BoolInput, "allow_whole_files", "Agent May Read Whole Files"),
        _field(io.IntInput, "max_text_bytes", "Max Text Bytes"),
        _field(io.IntInput, "max_pdf_pages", "Max PDF Pages"),
        _field(io.IntInput, "max_reply_characters", "Max Reply Characters"),
        _field(io.FloatInput, "fuzzy_threshold", "Fuzzy Threshold"),
        *(_field(io.MultilineInput, name, name.replace("_", " ").title()) for name in TEXT_FIELDS),
        _field(io.StrInput, "metadata_keys", "Metadata Keys"),
    ]


def _field(kind: Any, name: str, label: str, **options: Any) -> Any:
    declared = (SearchArguments if name in ARGUMENTS else NodeSettings).model_fields.get(name)
    if declared and isinstance(declared.default, int | float | str):
        options["value"] = declared.default
    if name in ARGUMENTS:
        options["tool_mode"] = True
    if name in _CHANGE_THE_TOOLS:
        options["real_time_refresh"] = True
    info = _HELP.get(name) or (declared and declared.description)
    return kind(name=name, display_name=label, info=info, advanced=name not in _ON_THE_CANVAS, **options)
