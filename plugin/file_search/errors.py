"""The one exception that callers catch."""


class FileSearchError(Exception):
    """A failure with a stable `code` for programs and a `message` that says what to do next."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message
