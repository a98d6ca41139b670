"""A data set's counts, and one example as a model reads it."""

from collections.abc import Sequence

from graphwriter.codec.graph import build_structure, node_labels
from graphwriter.codec.mentions import is_name
from graphwriter.codec.preprocess import PreprocessedExample
from graphwriter.codec.tokens import GLUE, Mention
from graphwriter.config import Config
from graphwriter.data.example import Example

_MOST_SHOWN = 20


def summarise(examples: Sequence[Example], config: Config) -> str:
    found = expected = 0
    for example in examples:
        if example.references:
            finder = PreprocessedExample(example, config).finder
            for text in example.references:
                found += len({token.referent for token in finder.segment(text) if is_name(token)})
                expected += len(example.entities)
    counts = {
        "graphs": len(examples),
        "references": sum(len(example.references) for example in examples),
        "titles": sum(bool(example.title) for example in examples),
        "triples": sum(len(example.triples) for example in examples),
        "distinct predicates": len({triple.predicate for example in examples for triple in example.triples}),
        "distinct entities": len({name for example in examples for name in example.entities}),
    }
    lines = [f"{name}: {count:,}" for name, count in counts.items()]
    if expected:
        lines.append(f"entities found in the references: {found / expected:.1%}")
    return "\n".join([*lines, "", *_processed(examples[len(examples) // 2], config)])


def _processed(example: Example, config: Config) -> list[str]:
    structure = build_structure(example, shortcut_edges=config.shortcut_edges)
    lines = [f"example: {example.origin}"] + ([f"  title: {example.title}"] if example.title else [])
    lines += _shortened([f"  triple: {' | '.join(triple)}" for triple in example.triples], "  ...")
    lines.append(f"  graph: {structure.size} nodes, {structure.edges.shape[1]} edges")
    lines.append(f"  nodes: {'; '.join(_shortened(node_labels(example), '...'))}")
    for text in example.references[:1]:
        tokens = PreprocessedExample(example, config).segment(text)
        shown = [f"[{token.text}]" if isinstance(token, Mention) else token.strip(GLUE) for token in tokens]
        lines += [f"  reference: {text}", f"  target, with [copies]: {' '.join(shown)}"]
    return lines


def _shortened(items: list[str], ellipsis: str) -> list[str]:
    return items if len(items) <= _MOST_SHOWN else [*items[:_MOST_SHOWN], ellipsis]
