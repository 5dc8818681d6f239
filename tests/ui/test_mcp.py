import asyncio
import sys

from mcp import Client, StdioServerParameters

DIFF = "--- a/src/render/graph.c\n+++ b/src/render/graph.c\n@@ -1 +1 @@\n-a\n+b\n"
CALLS = {
    "search": ("search", {"text": "pool_size"}),
    "show": ("show", {"name": "src/render/graph.c", "limit": 2}),
    "impact": ("impact", {"files": ["src/render/graph.c"]}),
    "compare": ("compare", {"old": "v2.0.0", "new": "v2.0.1"}),
    "diff": ("impact", {"diff": DIFF, "author": "Nobody At All", "repository": "lantern"}),
    "connect": ("connect", {"a": "LAN-142", "b": "upload.c"}),
    "hotspots": ("hotspots", {"folder": "render", "since": "2024-01-01"}),
    "owners": ("owners", {"folder": "src", "until": "2024-01-01"}),
    "clusters": ("clusters", {}),
    "origin": ("origin", {"name": "LAN-178"}),
    "backport": ("backport", {"fix": "LAN-369", "to": "release/2.1"}),
    "kind": ("show", {"name": "graph.c", "kinds": ["person"]}),
    "schema": ("schema", {}),
    "sparql": ("sparql", {"query": "SELECT ?date { ?c ck:date ?date } ORDER BY ?date", "limit": 3}),
    "saved": ("sparql", {"query": "flag-status", "params": {"flag": "LANTERN_POOL_SIZE"}}),
    "update": ("sparql", {"query": "CLEAR ALL"}),
    "unknown": ("show", {"name": "zzzzqqqq"}),
}


def test_the_official_client_uses_every_tool_over_stdio(sample):
    async def converse():
        start = "from commitkg.ui.cli import main; main()"
        args = ["-c", start, "mcp", "--graph", str(sample.snapshot.graph)]
        async with Client(StdioServerParameters(command=sys.executable, args=args)) as client:
            tools = (await client.list_tools()).tools
            return tools, {key: await client.call_tool(*call) for key, call in CALLS.items()}

    tools, answers = asyncio.run(converse())
    assert {tool.name for tool in tools} == {name for name, _ in CALLS.values()}
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    errors = {key for key, answer in answers.items() if answer.is_error}
    assert errors == {"update", "unknown", "kind"}
    for key, words in {
        "search": "flag/LANTERN_POOL_SIZE",
        "show": "Cut to 2 of",
        "impact": "src/render/graph.h",
        "compare": "LAN-178",
        "diff": "nobody called Nobody At All",
        "connect": "touches",
        "hotspots": "src/render/graph.c",
        "owners": "Omar Haddad",
        "clusters": "src/memory/pool.h",
        "origin": "7de527f091",
        "backport": "cherry-pick",
        "kind": "no person",
        "schema": "ck:touches",
        "saved": "256",
        "update": "read-only",
        "unknown": "zzzzqqqq",
    }.items():
        assert words in answers[key].content[0].text, key
    table = answers["sparql"].structured_content
    assert (len(table["rows"]), table["cut"], table["rows"][0][0][:10]) == (3, True, "2022-01-10")


def test_a_graph_of_format_1_is_served(format_1):
    async def ask():
        args = ["-c", "from commitkg.ui.cli import main; main()", "mcp", "--graph", str(format_1)]
        async with Client(StdioServerParameters(command=sys.executable, args=args)) as client:
            return await client.call_tool("show", {"name": "KIT-11"})

    assert "Fix a leak" in asyncio.run(ask()).content[0].text
