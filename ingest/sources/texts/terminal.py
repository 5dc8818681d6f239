"""Undoing what a terminal, a chat or a web page does to a program's output."""

import re
import textwrap

__all__ = ["as_printed"]

COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")


def as_printed(text: str) -> str:
    """The text without colours, no-break spaces, a code fence, padding or a margin."""
    text = COLOUR.sub("", text)
    if "\xa0" in text:
        text = "\n".join(
            line.replace("\xa0", " ") if _pasted(line) else line for line in text.split("\n")
        )
    if text.lstrip().startswith("```") and text.rstrip().endswith("\n```"):
        text = text.strip().partition("\n")[2].removesuffix("```")
    if _is_padded(text):
        text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    return text if re.search(r"(?m)^\S", text) else textwrap.dedent(text)


def _pasted(line: str) -> bool:
    """No-break spaces that indent a line or outnumber its spaces were not typed by its author."""
    return "\xa0" in line[:2] or line.count("\xa0") >= line.strip(" ").count(" ")


def _is_padded(text: str) -> bool:
    """Whether most lines end in a space. One that fills the terminal's width does not."""
    lines = [line for line in text[:100_000].split("\n") if line.strip()]
    return 4 * sum(line.endswith(" ") for line in lines) > 3 * len(lines)
