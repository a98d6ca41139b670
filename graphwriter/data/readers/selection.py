"""The parts of a graph that are to be described: one entity, each entity in turn, and no edge twice."""

import dataclasses
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from graphwriter.data.example import Example, Triple
from graphwriter.data.readers.base import ReadOptions
from graphwriter.data.readers.table import WORDS
from graphwriter.errors import DataError

_AFFIX = "|".join(WORDS["reverse"])
_REVERSE = re.compile(rf"(?i)(?:{_AFFIX})[_-](.+)|(.+)[_-](?:{_AFFIX})")


class UnknownEntity(DataError):
    """A file lacks the entity, though another of its folder may have it."""


def closest_name(typed: str, names: Iterable[str]) -> list[str]:
    """The name that may have been meant, or none."""
    from rapidfuzz.process import extract

    return [name for name, *_ in extract(typed, list(names), score_cutoff=80, limit=1)]


def unknown_entity(origin: str, typed: str, names: Iterable[str]) -> UnknownEntity:
    hint = "".join(f". Did you mean {name!r}?" for name in closest_name(typed, names))
    return UnknownEntity(f"{origin}: no entity {typed!r}{hint}")


def without_reverse_edges(example: Example, options: ReadOptions) -> Example:
    """Turn round the edges that DGL and PyG add, such as `rev_worksAt`. One that mirrors no edge may be `rev_share`."""
    matches = map(_REVERSE.fullmatch, {predicate for _, predicate, _ in example.triples})
    forward = {match[0]: match[1] or match[2] for match in matches if match}
    if not forward:
        return example
    known = set(example.triples)
    mirrored = {p for s, p, o in example.triples if p in forward and (o, forward[p], s) in known}
    triples = [Triple(t.object, forward[t.predicate], t.subject) for t in example.triples if t.predicate in mirrored]
    options.leave_out("reverse edges", sum(triple in known for triple in triples))
    kept = (*(triple for triple in example.triples if triple.predicate not in mirrored), *triples)
    return dataclasses.replace(
        example, triples=kept, values=_only(example.values, kept), periods=_only(example.periods, kept)
    )


def selected(examples: Iterable[Example], origin: str, options: ReadOptions) -> Iterable[Example]:
    """The examples that `entity` and `per_entity` ask for. Two graphs are never merged."""
    if options.entity:
        return _about(options.entity, examples, origin, options)
    return (part for example in examples for part in _by_subject(example, options)) if options.per_entity else examples


def _by_subject(example: Example, options: ReadOptions) -> Iterator[Example]:
    about = defaultdict(list)
    for triple in example.triples:
        about[triple.subject].append(triple)
    objects = {triple.object for triple in example.triples}
    options.leave_out(
        "entities that are in no triple", sum(e not in about and e not in objects for e in example.entities)
    )
    return (_part(example, key, triples) for key, triples in about.items())


def _about(entity: str, examples: Iterable[Example], origin: str, options: ReadOptions) -> Iterator[Example]:
    """Its facts in each graph that has some, and those that point to it. Failing that, the graphs that point to it."""
    is_described, others, mentions, close = False, 0, [], []
    for example in examples:
        keys = _matches(entity.strip(), example)
        close += [] if keys else closest_name(entity, example.entities)
        others += len(example.triples)
        for key in keys:
            own = [triple for triple in example.triples if triple.subject == key]
            pointing = [t for t in example.triples if t.object == key != t.subject and not (own and options.per_entity)]
            if own:
                is_described, others = True, others - len(own + pointing)
                yield _part(example, key, own + pointing)
            else:
                mentions.append(_part(example, key, pointing))
    if not is_described and not mentions:
        raise unknown_entity(origin, entity, close)
    for mention in () if is_described else mentions:
        others -= len(mention.triples)
        yield mention
    options.leave_out("triples about other entities", max(0, others))


def loose(name: str) -> str:
    """The same for each way in which a user may type a name."""
    return unicodedata.normalize("NFC", name).replace("_", " ").casefold()


def _matches(entity: str, example: Example) -> list[str]:
    """The entities with this name, else this id, else this name in another case or with underscores."""
    names = {key: example.name_of(key) for key in example.entities}
    wanted = loose(entity)
    return (
        [key for key, name in names.items() if entity in (key, name)]
        or [key for key in [example.node_ids.get(entity, "")] if key in names]
        or [key for key, name in names.items() if loose(name) == wanted]
    )


def _part(example: Example, key: str, triples: Sequence[Triple]) -> Example:
    """Its `main_entity` is `key`. A text and a title describe the whole graph, so only the whole keeps them."""
    entities = (key, *(entity for subject, _, object_ in triples for entity in (subject, object_)))
    is_whole = len(triples) == len(example.triples)
    return dataclasses.replace(
        example,
        triples=tuple(triples),
        entities=(key,),
        id=example.name_of(key),
        title=example.title if is_whole else None,
        references=example.references if is_whole else (),
        types=_only(example.types, entities),
        names=_only(example.names, entities),
        values=_only(example.values, triples),
        periods=_only(example.periods, triples),
    )


def _only(mapping: Mapping[Any, Any], keys: Iterable[Any]) -> Mapping[Any, Any]:
    return mapping and {key: mapping[key] for key in keys if key in mapping}
