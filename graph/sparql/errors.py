"""How a query can fail."""

from ..errors import CommitkgError

__all__ = ["CancelledError", "LimitError", "QueryError"]


class QueryError(CommitkgError):
    """A query is malformed or refused. `line` and `column` count from 1, in the user's text."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class LimitError(QueryError):
    """A query was ended at its time or memory limit."""


class CancelledError(LimitError):
    """A query was ended because its caller no longer wants the answer."""

    def __init__(self, message: str = "The query was cancelled.") -> None:
        super().__init__(message)
