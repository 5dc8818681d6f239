from graphs import values
from histories import BEN


def test_a_trailer_keeps_its_name_and_amounts_to_one_role(repo, build):
    trailers = [
        f"Acked-by: {BEN}",
        f"Reviewed-by: {BEN}",
        "Acked-by: Cara Voss <cara@example.org>",
        "Co-authored-by: Dev Rao <dev.rao@example.org>",
        "Tested-by: Eli Stern <eli@example.org>",
    ]
    repo.commit("Trim the wick\n\n" + "\n".join(trailers), {"wick.c": "int wick;\n"})
    kg = build(repo)
    assert set(kg.table("roles").select("role", "relation").rows()) == {
        ("author", "author"),
        ("committer", "committer"),
        ("acked-by", "reviewer"),
        ("reviewed-by", "reviewer"),
        ("co-authored-by", "co-author"),
        ("tested-by", "credited"),
    }
    for term in ("ck:reviewer", "role:acked-by"):
        assert values(kg, f"?c {term}/rdfs:label ?x") == ["Ben Okafor", "Cara Voss"]
    assert values(kg, "?c ck:coAuthor/rdfs:label ?x") == ["Dev Rao"]
    assert values(kg, "?c role:tested-by/rdfs:label ?x") == ["Eli Stern"]
