"""The node's form. A saved flow lacks the fields that came after it, so each needs a harmless default."""

from typing import Any, get_args

from file_search.hosts.forms import TEXT_FIELDS
from file_search.hosts.langflow.files import file_types
from file_search.process.extras import needs_extra
from file_search.settings import Mode, NodeSettings
from file_search.tools.search_contract import SearchArguments

with needs_extra("langflow"):
    from lfx.io import (
        BoolInput,
        DropdownInput,
        FileInput,
        FloatInput,
        HandleInput,
        IntInput,
        MessageTextInput,
        MultilineInput,
        StrInput,
    )


def node_inputs() -> list[Any]:
    """The node's form. In tool mode Langflow hides a call's arguments, which the agent then gives."""
    return [*_files(), *_arguments(), *_tools(), *_reading(), *_metadata()]


def _files() -> list[Any]:
    return [
        FileInput(
            name="files",
            display_name="Files",
            info="Searched in every run of this flow.",
            file_types=file_types(),
            is_list=True,
        ),
        HandleInput(
            name="attachments",
            display_name="Attachments",
            info="Searched in this run only: the files of a Chat Input, Message History or Read File, "
            "or the text of any other component.",
            input_types=["Message", "Data", "JSON", "DataFrame", "Table"],
            is_list=True,
            required=False,
        ),
        BoolInput(
            name="conversation",
            display_name="Keep Earlier Uploads",
            info="Also searches the files sent earlier in this session.",
            value=False,
        ),
    ]


def _arguments() -> list[Any]:
    return [
        _argument(MessageTextInput, "query", "Query", advanced=False),
        _argument(MultilineInput, "alternatives", "Alternatives", info="Other wordings, one to a line."),
        _argument(IntInput, "top_k", "Number of Results", advanced=False),
        _argument(
            IntInput, "per_file", "Results Per File", info="The most from one file. 0 is no limit.", value=0
        ),
        _argument(MessageTextInput, "file", "Only In"),
        _argument(IntInput, "context_lines", "Context Lines"),
        _setting(DropdownInput, "mode", "Mode", options=list(get_args(get_args(Mode)[0])), advanced=False),
    ]


def _tools() -> list[Any]:
    """What the agent is offered. A change must reach the canvas's list of actions at once."""
    return [
        _setting(
            BoolInput,
            "navigation",
            "Navigation Tools",
            info="In Tool Mode, also offers the agent list_files, read_file and grep_files.",
            advanced=False,
            real_time_refresh=True,
        ),
        _setting(
            BoolInput,
            "tables",
            "SQL on Tables",
            info="In Tool Mode, also offers the agent query_tables. Needs the extra 'tables'.",
            advanced=False,
            real_time_refresh=True,
        ),
        _setting(
            BoolInput,
            "page_images",
            "Page Images",
            info="In Tool Mode, also offers the agent view_page. The model must take a picture in a tool's "
            "result, which OpenAI's Chat Completions does not.",
            real_time_refresh=True,
        ),
        StrInput(
            name="tool_prefix",
            display_name="Tool Name Prefix",
            info="For an agent with several of these nodes: with hr, the tool is hr_file_search.",
            advanced=True,
            real_time_refresh=True,
        ),
        StrInput(
            name="files_description",
            display_name="Description of the Files",
            info="Tells the agent what these files are.",
            advanced=True,
            real_time_refresh=True,
        ),
    ]


def _reading() -> list[Any]:
    return [
        _setting(
            BoolInput,
            "whole_files",
            "Read Whole Files",
            info="Lifts the cuts of Max Text Bytes and Max PDF Pages.",
            advanced=False,
        ),
        _setting(BoolInput, "allow_whole_files", "Agent May Read Whole Files"),
        _setting(IntInput, "max_text_bytes", "Max Text Bytes"),
        _setting(IntInput, "max_pdf_pages", "Max PDF Pages"),
        _setting(IntInput, "max_reply_characters", "Max Reply Characters"),
        _setting(FloatInput, "fuzzy_threshold", "Fuzzy Threshold"),
    ]


def _metadata() -> list[Any]:
    keys = "The metadata keys that the agent may filter by, with commas between them."
    return [
        *(
            MultilineInput(name=name, display_name=name.replace("_", " ").title(), info=info, advanced=True)
            for name, info in TEXT_FIELDS.items()
        ),
        _setting(StrInput, "metadata_keys", "Metadata Keys", info=keys, value=""),
    ]


def _argument(kind: Any, name: str, label: str, **options: Any) -> Any:
    field = SearchArguments.model_fields[name]
    value = "" if field.is_required() or field.default is None else field.default
    shown = {"info": field.description, "value": value, "advanced": True} | options
    return kind(name=name, display_name=label, tool_mode=True, **shown)


def _setting(kind: Any, name: str, label: str, **options: Any) -> Any:
    field = NodeSettings.model_fields[name]
    shown = {"info": field.description, "value": field.default, "advanced": True} | options
    return kind(name=name, display_name=label, **shown)
