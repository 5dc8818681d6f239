"""By `gcc -aux-info`. The input is a folder of headers, and the arguments are globs to include.

It lists functions, and no types.
"""

import re
import subprocess
import tempfile
from pathlib import Path

from . import Entry, Listing


def listing(folder: Path, *headers: str) -> Listing:
    files = [file for pattern in headers for file in sorted(folder.glob(pattern))]
    source = "".join(f'#include "{file}"\n' for file in files)
    with tempfile.NamedTemporaryFile("r") as output:
        command = ["gcc", "-fsyntax-only", "-I", folder, "-aux-info", output.name, "-x", "c", "-"]
        subprocess.run(command, input=source, text=True, check=True)
        own = re.findall(
            rf"^/\* {re.escape(str(folder))}\S* \*/ (.*?(\w+) \((?!\*).*?);", output.read(), re.M
        )
    return {name: Entry("", prototype) for prototype, name in own}
