"""A trained model as users hold it: graphs in, text out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from graphwriter.data.example import Example
from graphwriter.data.limits import check_training_example
from graphwriter.data.objects import as_example, as_examples
from graphwriter.errors import ConfigError, DataError, ModelError
from graphwriter.explanation import Explanation, explain
from graphwriter.faithful.describe import Describer
from graphwriter.faithful.description import Description
from graphwriter.faithful.phrases import Phrases, read_phrases
from graphwriter.models.checkpoint import FILES, save_model
from graphwriter.models.copy_model import GraphWriter
from graphwriter.search.decoding import Search, decode

if TYPE_CHECKING:
    from graphwriter.metrics.report import Report

# Graphs are generated in chunks of about this many triples, which bounds the memory that a stream needs.
_CHUNK_TRIPLES = 4000
# Checked text cannot stop short of its facts, so it needs little reward for length.
_CHECKED_LENGTH_PENALTY = 0.3


class Writer:
    """Generating changes nothing in a writer, so one can serve several threads.

    Every method that generates takes the options of `stream`.

    Attributes:
        model: The `torch.nn.Module`.
    """

    def __init__(self, model: GraphWriter) -> None:
        self.model = model.eval()
        self.config = model.config

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self.model)

    def generate(self, graph: Any, **options: Any) -> str:
        return self.describe(graph, **options).text

    def generate_many(self, graphs: Any, **options: Any) -> list[str]:
        return [description.text for description in self.stream(graphs, **options)]

    def describe(self, graph: Any, **options: Any) -> Description:
        """The text, with the triples that each sentence states."""
        return next(self.stream([as_example(graph)], **options))

    def stream(
        self,
        graphs: Any,
        *,
        raw: bool = False,
        phrases: Phrases | None = None,
        beam_size: int | None = None,
        length_penalty: float | None = None,
        sample: bool = False,
        temperature: float = 1.0,
        seed: int | None = None,
        max_length: int | None = None,
    ) -> Iterator[Description]:
        """Describe graphs in order, a chunk at a time. All before a bad record come out before its error.

        Args:
            raw: The model's own text, with no check.
            phrases: Wordings by predicate, such as `{"maidenFlight": "first flew on"}`, or a file of them.
            seed: Makes sampling repeatable.
            max_length: In ids. By default it follows from the graph's size and the training texts.
        """
        checked = not raw and self.model.codec.lexicon.states_triples
        if checked and length_penalty is None:
            length_penalty = _CHECKED_LENGTH_PENALTY
        search = self._search(beam_size, length_penalty, sample=sample, temperature=temperature, max_length=max_length)
        wordings = read_phrases(phrases or {})
        if wordings and not checked:
            raise ConfigError("phrases apply to checked text, and this text would be raw")
        generator = None if seed is None else torch.Generator().manual_seed(seed)
        for chunk in _chunks(self._validated(example, checked) for example in as_examples(graphs)):
            if checked:
                yield from self._describer.describe(chunk, search, phrases=wordings, generator=generator)
            else:
                yield from (Description(texts[0][0], checked=False) for texts in self._raw(chunk, search, generator))

    def n_best(self, graph: Any, n: int = 4, *, length_penalty: float | None = None) -> list[tuple[str, float]]:
        """The `n` best raw texts of a beam search, with their scores."""
        search = self._search(max(n, 2), length_penalty)
        return self._raw([self._validated(as_example(graph), checked=False)], search)[0][:n]

    def explain(self, graph: Any, *, beam_size: int | None = None) -> Explanation:
        """What the model attended to and copied while it wrote its raw text."""
        return explain(self.model, self._validated(as_example(graph), checked=False), self._search(beam_size, None))

    def evaluate(self, examples: Any, *, metrics: Sequence[str] | None = None, **options: Any) -> "Report":
        """Generate and score. `metrics` may also hold "meteor", "bleu3" and "perplexity"."""
        # Imported here, so that generating does not wait for sacreBLEU.
        from graphwriter.metrics.likelihood import perplexity
        from graphwriter.metrics.report import (
            DEFAULT_METRICS,
            TEXT_METRICS,
            check_scorable,
            parts,
            score_texts,
        )

        examples, metrics = list(as_examples(examples)), metrics or DEFAULT_METRICS
        check_scorable(examples, metrics, (*TEXT_METRICS, "perplexity"))
        descriptions = list(self.stream(examples, **options))
        report = score_texts(
            [description.text for description in descriptions],
            examples,
            metrics=[name for name in metrics if name != "perplexity"],
            kind="checked" if descriptions[0].checked else "raw",
            is_known=self.model.codec.knows,
        )
        for part, indices in parts(examples).items():
            if "perplexity" in metrics:
                report.scores[part]["perplexity"] = perplexity(self.model, [examples[index] for index in indices])
            literal = [s.literal for index in indices for s in descriptions[index].sentences for _ in s.triples]
            if literal:
                report.scores[part]["triples_by_last_resort"] = 100 * sum(literal) / len(literal)
        return report

    def save(self, folder: str | Path) -> None:
        folder = Path(folder)
        if any((folder / name).exists() for name in FILES):
            raise ModelError(f"{folder} already holds a model's files: choose another folder")
        save_model(self.model, folder)

    def _search(self, beam_size: int | None, length_penalty: float | None, **options: Any) -> Search:
        return Search(
            beam_size=self.config.beam_size if beam_size is None else beam_size,
            length_penalty=self.config.length_penalty if length_penalty is None else length_penalty,
            **options,
        )

    def _validated(self, example: Example, checked: bool) -> Example:
        if not example.entities and (checked or not (example.title and self.config.title)):
            reason = ", and this model does not write from a title alone" if example.title else ""
            raise DataError(f"{example.origin}: there is nothing to describe: no triples or entities{reason}")
        if not checked:
            try:
                check_training_example(Example(example.triples, example.entities))
            except DataError:
                raise DataError(
                    f"{example.origin}: {len(example.triples):,} triples and {len(example.entities):,} entities "
                    "are more than the model can read at once. Checked text, the default, has no such limit"
                ) from None
        return example

    def _raw(
        self, examples: list[Example], search: Search, generator: torch.Generator | None = None
    ) -> list[list[tuple[str, float]]]:
        codec = self.model.codec
        sources = [codec.source(example) for example in examples]
        found = decode(self.model, sources, search, generator=generator)
        return [
            [(codec.text(source, ids), score) for ids, score in candidates]
            for source, candidates in zip(sources, found, strict=True)
        ]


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
