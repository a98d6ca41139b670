"""Statements about statements, by RDF 1.2 or by reification: a start or an end is kept, and the rest is counted."""

import dataclasses

from graphwriter.data.readers.rdf.dates import date_of
from graphwriter.data.readers.rdf.graph import Graph, Reason
from graphwriter.data.readers.rdf.terms import RDF, TYPE, Literal, Quoted, local_name, words
from graphwriter.data.typed import Period
from graphwriter.english.reading import matches

_REIFIES = RDF + "reifies"
_PARTS = (RDF + "subject", RDF + "predicate", RDF + "object")


def resolve_annotations(graph: Graph) -> None:
    """A statement that is only quoted is not made, so it gives no triple."""
    reifiers = dict.fromkeys(subject for subject, _, _ in graph.having({_REIFIES, *_PARTS}))
    # The subject of a reified statement may well stand by itself.
    subjects = {value for _, _, value in graph.having({RDF + "subject"})}
    annotations = graph.take(reifiers)
    graph.cut_off = [term for term in graph.cut_off if term not in subjects]
    for details in annotations.values():
        quoted = [value.statement for value in details.pop(_REIFIES, []) if isinstance(value, Quoted)]
        quoted += [(str(s), str(p), o) for s, p, o in zip(*(details.pop(part, []) for part in _PARTS), strict=False)]
        details.pop(TYPE, None)
        graph.left_out[Reason.ANNOTATION] += sum(map(len, details.values())) or 1
        period = Period()
        for predicate, [value, *others] in details.items():
            date = date_of(value) if isinstance(value, Literal) and not others else None
            if matches("end", words(local_name(predicate))):
                period = dataclasses.replace(period, end=date, has_ended=date is None)
            elif date and matches("start", words(local_name(predicate))):
                period = dataclasses.replace(period, start=date)
            else:
                continue
            graph.left_out[Reason.ANNOTATION] -= 1
        for statement in quoted if period != Period() else []:
            graph.periods[statement] = (*graph.periods.get(statement, ()), period)
