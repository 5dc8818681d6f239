"""Short ways to read a graph in a test."""

from pyoxigraph import RdfFormat


def values(kg, pattern):
    """The sorted values of ?x."""
    return sorted(row[0] for row in kg.query(f"SELECT DISTINCT ?x {{ {pattern} }}"))


def pairs(kg, pattern):
    """The set of ?x and ?y."""
    return {tuple(row) for row in kg.query(f"SELECT ?x ?y {{ {pattern} }}")}


def shas(kg):
    return values(kg, "?c a ck:Commit ; ck:sha ?x")


def histories(kg):
    """Each file's latest path, whether it exists, and the subjects of its commits in order."""
    rows = kg.table("touches").join(kg.table("commits"), on="seq").sort("seq")
    return sorted(
        (path, exists, rows.filter(file=file)["subject"].to_list())
        for file, _, path, exists in kg.table("files").rows()
    )


def triples(kg):
    return set(kg.snapshot.store.dump(format=RdfFormat.N_QUADS).decode().split("\n"))
