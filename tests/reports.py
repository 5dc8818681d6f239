"""Reading a Report in a test."""


def fact(report, name):
    return next((line.value for line in report.facts if line.name == name), None)


def rows(report, title, *columns):
    """Some columns of the section whose title starts so: tuples, or values for one column."""
    found = [section.rows for section in report.sections if section.title.startswith(title)]
    table = found[0].select(columns).rows() if found else []
    return [row[0] for row in table] if len(columns) == 1 else table


def short(sha):
    return sha[:10]
