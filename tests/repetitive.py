"""Histories and texts of any size in which one thing is repeated throughout."""

from datetime import UTC, datetime

from histories import ADA, START, prose


def write(repo, commits):
    """Import (message, files, options) at ten minutes apart. None deletes a file."""

    def data(text):
        return f"data {len(text.encode())}\n{text}\n"

    parts = []
    for n, (message, files, *options) in enumerate(commits):
        given = {"branch": "main", "author": ADA, "time": START + 600 * n, **dict(*options)}
        parts.append(f"commit refs/heads/{given['branch']}\n")
        parts.append(f"committer {given['author']} {given['time']} +0000\n{data(message)}")
        if "fork" in given:
            parts.append(f"from refs/heads/{given['fork']}\n")
        for path, text in files.items():
            parts.append(f"D {path}\n" if text is None else f"M 644 inline {path}\n{data(text)}")
    repo.git("fast-import", "--quiet", stdin="".join(parts).encode())


def word(number):
    """Letters that differ for each number, as digits would make a commit a version bump."""
    return str(number).translate(str.maketrans("0123456789", "bcdfghjklm"))


def toggled_content(size):
    return [("Set status", {"status.txt": "down\n" if n % 2 else "up\n"}) for n in range(size)]


def one_subject(size):
    subjects = ("Trim the wick", 'Revert "Trim the wick"')
    return [(subjects[n % 2], {"wick.c": f"int {word(n)};\n"}) for n in range(size)]


def one_ticket(size):
    subjects = ("KIT-7: trim the wick", "Revert KIT-7 trim the wick")
    return [(f"{subjects[n % 2]} {word(n)}", {"wick.c": f"int {word(n)};\n"}) for n in range(size)]


def one_title_on_two_branches(size):
    commits = [("Start", {"a.c": ""}), ("Open the branch", {}, {"branch": "1.x", "fork": "main"})]
    for n in range(size // 2):
        commits.append((f"Trim the wick (#{n + 1})", {"a.c": f"int {word(n)};\n"}))
        port = f"[1.x] Trim the wick (#{n + 1}) (#{size + n})"
        commits.append((port, {"a.c": f"long {word(n)};\n"}, {"branch": "1.x"}))
    return commits


def added_and_deleted(size):
    return [(f"Step {word(n)}", {"a.c": None if n % 2 else prose("a")}) for n in range(size)]


def flipped_default(size):
    flags = ('knob(int, USE_OIL_PUMP, 0, "Help")\n', 'knob(int, USE_OIL_PUMP, 1, "Help")\n')
    return [(f"Step {word(n)}", {"flags.h": flags[n % 2]}) for n in range(size)]


def flipped_on_two_branches(size):
    first, *rest = flipped_default(size // 2)
    commits = [first, ("Open the branch", {}, {"branch": "stable", "fork": "main"})]
    for message, files in rest:
        commits += [(message, files), (message, files, {"branch": "stable"})]
    return commits


def flipped_constant(size):
    source = '#define PUMP_RATE_DEFAULT {}\nknob(int, OIL_PUMP_RATE, PUMP_RATE_DEFAULT, "Help")\n'
    return [(f"Step {word(n)}", {"flags.h": source.format(n % 2)}) for n in range(size)]


def one_file_name(size):
    paths = (f"src/{'/'.join(word(n))}/index.js" for n in range(size))
    return [(f"Write {path}\n\nAs in index.js.", {path: prose(path)}) for path in paths]


def one_name_on_a_server(size):
    paths = [f"{word(n)}/Makefile" for n in range(size)]
    listed = "".join(f"... //depot/kit/{path}#1 add\n" for path in paths)
    return [(f"Import\n\nAffected files ...\n\n{listed}", {path: path for path in paths})]


def one_person(size):
    return [
        (f"Step {word(n)}", {}, {"author": f"Ada Quill <ada@{word(n)}.example>"})
        for n in range(size)
    ]


def one_address(size):
    authors = [ADA, *(f"Ben Ok{word(n)} <ada@example.org>" for n in range(1, size))]
    return [(f"Step {word(n)}", {}, {"author": author}) for n, author in enumerate(authors)]


def one_day(size):
    return [("Set status", {}, {"time": START + n // 3}) for n in range(size)]


def export_of_one_day(size):
    """The commits of `one_day`, without their shas."""
    times = (datetime.fromtimestamp(START + n // 3, UTC).isoformat() for n in range(size))
    rows = (f"{time},{word(n)},Set status\n" for n, time in enumerate(times))
    return "date,author,subject\n" + "".join(rows)


def stat_of_one_file_name(size):
    """A log that names each file in full, and then cut short."""
    paths = [f"{start}/{word(n)}/index.js" for n in range(size) for start in ("src", "...")]
    return "".join(
        f"commit {n + 1:040x}\nAuthor: {ADA}\n\n    Mend {word(n)}\n\n {path} | 1 +\n\n"
        for n, path in enumerate(paths)
    )
