"""Patterns for the tokens of SPARQL that may hold what looks like other tokens."""

__all__ = ["IRI", "STRING"]

IRI = r"""<[^<>"{}|^`\s]*>"""
STRING = "|".join(
    [
        r'"{3}(?:\\.|[^\\])*?"{3}',
        r"'{3}(?:\\.|[^\\])*?'{3}",
        r'"(?:\\.|[^"\\\n])*"',
        r"'(?:\\.|[^'\\\n])*'",
    ]
)
