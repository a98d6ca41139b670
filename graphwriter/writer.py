"""A trained model as users hold it: graphs in, text out.

Whatever needs torch is imported where it is used, because most checked text runs no network.
"""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from graphwriter.arguments import (
    BeamOptions,
    BeamSize,
    Data,
    Graph,
    Location,
    Options,
    WordingOptions,
    checked,
    checked_options,
)
from graphwriter.data.example import Example
from graphwriter.data.limits import check_training_example
from graphwriter.data.objects import as_example, as_examples
from graphwriter.errors import ConfigError, DataError, ModelError
from graphwriter.search.settings import Search
from graphwriter.verbalize.choice import DEFAULT_CHOICE
from graphwriter.verbalize.describe import describe
from graphwriter.verbalize.description import Description
from graphwriter.verbalize.listing import PredicateWording, list_wordings
from graphwriter.verbalize.phrases import read_phrases
from graphwriter.verbalize.phrasing import Style
from graphwriter.verbalize.sources import Index, Sources, index_learned

if TYPE_CHECKING:
    import torch

    from graphwriter.explanation import Explanation
    from graphwriter.metrics.report import Report
    from graphwriter.text_model import TextModel

# Graphs are generated in chunks of about this many triples, which bounds the memory that a stream needs.
_CHUNK_TRIPLES = 4000


class Writer:
    """Generating changes nothing in a writer, so one can serve several threads.

    Attributes:
        model: The `torch.nn.Module`.
    """

    def __init__(self, model: "TextModel") -> None:
        self.model = model.eval()
        self.config = model.config

    @cached_property
    def _learned(self) -> Index:
        from graphwriter.verbalize.probing import wordings_of

        return index_learned(wordings_of(self.model), is_english=self.config.language == "en")

    def generate(self, graph: Graph, **options: Unpack[Options]) -> str:
        return self.describe(graph, **options).text

    def generate_many(self, graphs: Data, **options: Unpack[Options]) -> list[str]:
        return [description.text for description in self.stream(graphs, **options)]

    def describe(self, graph: Graph, **options: Unpack[Options]) -> Description:
        """The text, with the triples that each sentence states."""
        return next(self.stream(map(as_example, [graph]), **options))

    def stream(self, graphs: Data, **options: Unpack[Options]) -> Iterator[Description]:
        """Describe graphs in order, a chunk at a time. All before a bad record come out before its error.

        A bad option is refused at once. No graph is read until the first description is asked for.
        """
        given = checked_options(options)
        is_checked = not given.get("raw") and self.config.check == "on"
        if is_checked:
            sources, style, rules = self._sources(given), self._style(given), _with_options(DEFAULT_CHOICE, given)
        elif given.get("phrases") or "max_facts" in given:
            raise ConfigError("phrases and max_facts apply to checked text, and this text would be raw")
        generator = _seeded(given["seed"]) if "seed" in given and given.get("sample") else None

        def write(chunk: list[Example]) -> list[Description]:
            if is_checked:
                return describe(lambda: self.model, chunk, sources, style, rules, given.get("max_facts"), generator)
            found = self._raw(chunk, self._search(given), generator)
            return [Description(texts[0][0], checked=False) for texts in found]

        chunks = _chunks(self._validated(example, is_checked) for example in as_examples(graphs))
        return (description for chunk in chunks for description in write(chunk))

    def wordings(self, graphs: Data, **options: Unpack[WordingOptions]) -> list[PredicateWording]:
        """Each predicate of the graphs, commonest first, with its count, wording, source and an example sentence."""
        given = checked_options(options, WordingOptions)
        if self.config.check != "on":
            raise ConfigError("wordings apply to checked text, and this model has check=off")
        return list_wordings(as_examples(graphs), self._sources(given), self._style(given))

    def n_best(self, graph: Graph, n: int = 4, **options: Unpack[BeamOptions]) -> list[tuple[str, float]]:
        """The `n` best raw texts, with their scores, from a beam as wide as `n` or a larger `beam_size`."""
        n, given = checked("n", n, BeamSize), checked_options(options, BeamOptions)
        # A beam of 1 is a greedy search, which gives no score.
        search = self._search(given | {"beam_size": max(n, 2, given.get("beam_size", n))})
        return self._raw([self._validated(as_example(graph), is_checked=False)], search)[0][:n]

    def explain(self, graph: Graph, **options: Unpack[BeamOptions]) -> "Explanation":
        """What the model attended to and copied while it wrote its raw text."""
        from graphwriter.explanation import explain

        search = self._search(checked_options(options, BeamOptions))
        return explain(self.model, self._validated(as_example(graph), is_checked=False), search)

    def evaluate(self, examples: Data, *, metrics: Sequence[str] | None = None, **options: Unpack[Options]) -> "Report":
        """Generate and score. `metrics` are those of `score_texts`, and "perplexity".

        On a published corpus, a model that learns its wordings is by default scored without the built-in table,
        which knows predicates that the corpus keeps out of its training split.
        """
        from graphwriter.metrics.likelihood import perplexity
        from graphwriter.metrics.report import Scorer

        given = checked_options(options)
        examples, device = list(as_examples(examples)), str(self.model.device)
        would_leak = self.config.learn_wordings and any(example.benchmark for example in examples)
        uses_table = options["builtin_wordings"] = given.get("builtin_wordings", not would_leak)
        scorer = Scorer(examples, metrics, others=["perplexity"], is_known=self.model.codec.knows, device=device)
        descriptions = list(self.stream(examples, **options))
        texts = [description.text for description in descriptions]
        report = scorer.report(texts, kind="checked" if descriptions[0].checked else "raw")
        if descriptions[0].checked and self.config.language == "en":
            report.signatures["wordings"] = f"wordings|builtin:{'yes' if uses_table else 'no'}"
        for part, indices in scorer.parts.items():
            if "perplexity" in scorer.metrics:
                report.scores[part]["perplexity"] = perplexity(self.model, [examples[index] for index in indices])
            literal = [s.literal for index in indices for s in descriptions[index].sentences for _ in s.triples]
            if literal:
                report.scores[part]["triples_by_last_resort"] = 100 * sum(literal) / len(literal)
        return report

    def save(self, folder: Location) -> None:
        from graphwriter.models.checkpoint import FILES, save_model
        from graphwriter.verbalize.probing import wordings_of

        folder = Path(checked("folder", folder, Location))
        if any((folder / name).exists() for name in FILES):
            raise ModelError(f"{folder} already holds a model's files: choose another folder")
        wordings_of(self.model)
        save_model(self.model, folder)

    def _sources(self, options: Mapping[str, Any]) -> Sources:
        is_english = self.config.language == "en"
        own = read_phrases(options.get("phrases") or {}, is_english=is_english)
        return Sources(own, self._learned, is_english=is_english, builtin=options.get("builtin_wordings", True))

    def _style(self, options: Mapping[str, Any]) -> Style:
        return Style(self.config.language == "en", options.get("date_format", "day-first"), options.get("max_length"))

    def _search(self, options: Mapping[str, Any]) -> Search:
        saved = Search(beam_size=self.config.beam_size, length_penalty=self.config.length_penalty)
        return _with_options(saved, options)

    def _validated(self, example: Example, is_checked: bool) -> Example:
        if not example.entities and (is_checked or not (example.title and self.config.title)):
            reason = ", and this model does not write from a title alone" if example.title else ""
            raise DataError(f"{example.origin}: there is nothing to describe: no triples or entities{reason}")
        if not is_checked:
            try:
                check_training_example(Example(example.triples, example.entities))
            except DataError:
                raise DataError(
                    f"{example.origin}: {len(example.triples):,} triples and {len(example.entities):,} entities "
                    "are more than the model can read at once. Checked text, the default, has no such limit"
                ) from None
        return example

    def _raw(
        self, examples: list[Example], search: Search, generator: "torch.Generator | None" = None
    ) -> list[list[tuple[str, float]]]:
        from graphwriter.search.decoding import decode

        codec = self.model.codec
        sources = [codec.source(example) for example in examples]
        found = decode(self.model, sources, search, generator=generator)
        return [
            [(codec.text(source, ids), score) for ids, score in candidates]
            for source, candidates in zip(sources, found, strict=True)
        ]


def _with_options(search: Search, options: Mapping[str, Any]) -> Search:
    return dataclasses.replace(search, **{name: options[name] for name in vars(search) if name in options})


def _seeded(seed: int) -> "torch.Generator":
    import torch

    return torch.Generator().manual_seed(seed)


def _chunks(examples: Iterable[Example]) -> Iterator[list[Example]]:
    chunk: list[Example] = []
    size = 0
    try:
        for example in examples:
            chunk.append(example)
            size += 1 + max(len(example.triples), len(example.entities) // 2)
            if size >= _CHUNK_TRIPLES:
                yield chunk
                chunk, size = [], 0
    except DataError:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk
