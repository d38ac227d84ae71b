import os

import pytest

pytest.register_assert_rewrite("tests.hosts.table")

# Set before any host is imported, and inherited by those that the tests start.
os.environ.update(
    DO_NOT_TRACK="true",
    LANGFLOW_DO_NOT_TRACK="true",
    LANGFLOW_DEACTIVATE_TRACING="true",
    LANGFLOW_MODELS_DEV_REFRESH="false",
    LANGCHAIN_TRACING_V2="false",
    LANGSMITH_TRACING="false",
    OPENAI_AGENTS_DISABLE_TRACING="true",
)
