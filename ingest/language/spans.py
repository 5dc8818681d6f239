"""Entities in a Doc: its spans, `doc._.commitkg` and `span._.commitkg`.

The entities are rows in the span group's `attrs`, which `Doc.to_bytes` and `DocBin` both keep.
"""

from bisect import bisect_left, bisect_right
from operator import attrgetter, itemgetter

from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import filter_spans

from .entity import Entity

__all__ = ["SPANS_KEY", "set_spans"]

SPANS_KEY = "commitkg"


def set_spans(doc: Doc, entities: list[Entity], *, overwrite_ents: bool) -> None:
    """Make a span of the tokens that each entity touches.

    `doc.ents` gets those that overlap no other. Where an earlier component's entity overlaps one,
    it stays, unless `overwrite_ents` is set.
    """
    entities = sorted(entities, key=attrgetter("start"))
    starts = [token.idx for token in doc]
    spans = [
        Span(
            doc,
            bisect_right(starts, entity.start) - 1,
            bisect_left(starts, entity.end),
            label=str(entity.kind),
            kb_id=entity.name,
        )
        for entity in entities
    ]
    attrs = {"entities": [entity.as_dict() for entity in entities]}
    doc.spans[SPANS_KEY] = SpanGroup(doc, name=SPANS_KEY, attrs=attrs, spans=spans)
    kept, others = list(doc.ents), filter_spans(spans)
    if overwrite_ents:
        kept, others = others, kept
    taken = {token for span in kept for token in range(span.start, span.end)}
    doc.ents = kept + [span for span in others if taken.isdisjoint(range(span.start, span.end))]


def _rows(doc: Doc) -> list[dict]:
    return doc.spans[SPANS_KEY].attrs.get("entities", []) if SPANS_KEY in doc.spans else []


def _entities_of(doc: Doc) -> list[Entity]:
    return [Entity(**row) for row in _rows(doc)]


def _entity_of(span: Span) -> Entity | None:
    """The entity that a span stands for, or None if another component made the span."""
    rows = _rows(span.doc)
    first = bisect_left(rows, span.start_char, key=itemgetter("start"))
    last = bisect_right(rows, span.end_char, key=itemgetter("start"))
    for row in rows[first:last]:
        if (row["kind"], row["name"]) == (span.label_, span.kb_id_):
            return Entity(**row)
    return None


Doc.set_extension("commitkg", getter=_entities_of, force=True)
Span.set_extension("commitkg", getter=_entity_of, force=True)
