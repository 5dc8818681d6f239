from itertools import count

import pytest

from commitkg.graph import KnowledgeGraph
from commitkg.ingest import ingest
from histories import ADA, BEN, Repo, prose

CY = "Cy Moreau <cy@example.org>"
BOT = "dependabot[bot] <bot@example.org>"
READER = '#include <stdlib.h>\nint port(void) {\n  return atoi(getenv("SHOP_PORT"));\n}\n'
OTHERS = ["src/log.c", "src/mail.c", "src/tax.c", "docs/usage.md", "tests/test_mail.c"]


def write_shop(path):
    """cart.c always changes with schema.sql and often with its test. The others change alone."""
    repo, edits = Repo(path), count()

    def commit(message, paths, **options):
        content = {path: prose(path) + "edit\n" * next(edits) for path in paths}
        content |= {path: READER + content[path] for path in paths if path == "src/net.c"}
        return repo.commit(message, content, **options)

    cart = ["src/basket.c", "db/schema.sql", "src/legacy.c"]
    commit("Start", [*cart, *OTHERS, "src/net.c", "src/net.h", "tests/test_cart.c"], author=CY)
    for n in range(6):
        commit(f"SHOP-{n + 10}: Store column {n}", cart, author=CY)
    repo.git("mv", "src/basket.c", "src/cart.c")
    repo.commit("Call it a cart", {"src/legacy.c": None}, days=500)
    for n in range(12):
        test = ["tests/test_cart.c"] * (n % 3 > 0)
        message = f"SHOP-{n + 20}: Add discount {n}\n\nReviewed-by: {BEN}"
        commit(message, ["src/cart.c", "db/schema.sql", *test], author=BOT if n % 2 else ADA)
        commit(f"Tidy part {n}", [OTHERS[n % 3]], author=BEN)
        if n % 4 == 0:
            commit(f"Retry on a timeout of the socket {n}", ["src/net.c", "src/net.h"], author=BEN)
    bad = commit("SHOP-90: Round the total", ["src/cart.c", "db/schema.sql"])
    commit(
        f'Revert "Round the total"\n\nThis reverts commit {bad}.', ["src/cart.c", "db/schema.sql"]
    )
    commit("Fix a crash in the logger", ["src/log.c"], author=BEN)
    return repo


@pytest.fixture(scope="session")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    ingest([write_shop(folder / "shop").path], graph=folder / "graph")
    return KnowledgeGraph.open(folder / "graph")
