"""Bytes to text."""

import webencodings

from ....graph.errors import CommitkgError

__all__ = ["MAX_BYTES", "decode"]

MAX_BYTES = 256 * 2**20


def decode(data: bytes, name: str, *, errors: str = "strict") -> str:
    """UTF-8, or UTF-16 with a byte-order mark, as text whose lines end in a line feed."""
    if len(data) > MAX_BYTES:
        raise CommitkgError(
            f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB for one text. "
            "Split it between commits, or ingest the repository itself."
        )
    if "\0" in webencodings.decode(data[:8000], "utf-8")[0]:
        raise CommitkgError(
            f"{name} is binary, not text: it holds NUL bytes. "
            "Unpack it if it is compressed, or save it as UTF-8 text."
        )
    try:
        text, _ = webencodings.decode(data, "utf-8", errors)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise CommitkgError(
            f"{name} is not valid {error.encoding.upper()}: line {line} holds the byte "
            f"0x{error.object[error.start]:02X}. Save it as UTF-8, for example with "
            "`iconv -f WINDOWS-1252 -t UTF-8`."
        ) from None
    if not text or text.isspace():
        raise CommitkgError(f"{name} is empty. Give a file that holds some text.")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    # Among line feeds, a lone carriage return is content: git prints it as part of its line.
    return text.replace("\r", "\n") if text.count("\r") > text.count("\n") else text
