"""Messages advise in the command line's terms. A page gives the same step in its own."""

import re

__all__ = ["for_pages"]

_STEPS = {
    r"Choose with --repository": "Choose one in the first field",
    r" Try `commitkg search`\.": "",
    r"Try `commitkg show .*`\.": "Search for it to read its story.",
    r"`commitkg show` tells": "A search leads to",
    r"`commitkg queries` lists": "The saved queries list",
    r"`commitkg sources` lists": "The Sources page lists",
    r"`commitkg sources --remove .*?` takes": "Its Remove button takes",
    r"Run `commitkg ingest`": "Update it on the Sources page",
    r"run `commitkg ingest`": "update the repository on the Sources page",
    r"Give it with --param \S+=NAME": "Give it in the form",
    r"Choose the main line with --rev, such as --rev": "Fill in Only this branch, such as with",
    r"Use --rev to read": "Fill in Only this branch to read",
    r"--rev applies": "Only this branch applies",
    r"a history read with --no-diffs": "a history read without diffs",
}


def for_pages(message: str) -> str:
    """For an error or a note. What only the command line can do stays as it is."""
    for command, step in _STEPS.items():
        message = re.sub(command, step, message)
    return message
