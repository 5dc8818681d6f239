"""Text that Polars, spaCy and Oxigraph can hold."""

__all__ = ["valid_unicode"]


def valid_unicode(text: str) -> str:
    """With `?` for each lone surrogate, such as Python makes of an argument that is not UTF-8."""
    return text.encode(errors="replace").decode()
