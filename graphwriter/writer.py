"""A trained model as users hold it: graphs in, text out."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch

from graphwriter.data.example import Example
from graphwriter.data.limits import check_training_example
from graphwriter.data.objects import as_example, as_examples
from graphwriter.english.dates import DATE_FORMATS
from graphwriter.errors import ConfigError, DataError, ModelError, unknown_name
from graphwriter.explanation import Explanation, explain
from graphwriter.models.checkpoint import FILES, save_model
from graphwriter.search.decoding import Search, decode
from graphwriter.text_model import TextModel
from graphwriter.verbalize.describe import describe
from graphwriter.verbalize.description import Description
from graphwriter.verbalize.grammar import Style
from graphwriter.verbalize.listing import PredicateWording, list_wordings
from graphwriter.verbalize.phrases import Phrases, read_phrases
from graphwriter.verbalize.probing import wordings_of
from graphwriter.verbalize.sources import Index, Sources, index_learned

if TYPE_CHECKING:
    from graphwriter.metrics.report import Report

# Graphs are generated in chunks of about this many triples, which bounds the memory that a stream needs.
_CHUNK_TRIPLES = 4000
# Every candidate of a checked text states all its facts, so these defaults are not the model's.
_CANDIDATES, _CANDIDATE_LENGTH_PENALTY = 8, 0.0


class Writer:
    """Generating changes nothing in a writer, so one can serve several threads.

    Every method that generates takes the options of `stream`.

    Attributes:
        model: The `torch.nn.Module`.
    """

    def __init__(self, model: TextModel) -> None:
        self.model = model.eval()
        self.config = model.config

    @cached_property
    def _learned(self) -> Index:
        return index_learned(wordings_of(self.model), is_english=self.config.language == "en")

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
        builtin_wordings: bool = True,
        date_format: str = "day-first",
        max_facts: int | None = None,
        beam_size: int | None = None,
        length_penalty: float | None = None,
        sample: bool = False,
        temperature: float = 1.0,
        seed: int | None = None,
        max_length: int | None = None,
    ) -> Iterator[Description]:
        """Describe graphs in order, a chunk at a time. All before a bad record come out before its error.

        Args:
            raw: The network's own text, which nothing checks.
            phrases: Wordings by predicate, such as `{"maidenFlight": "first flew on"}`, or a file of them.
            builtin_wordings: Whether to use the built-in table.
            date_format: "day-first", "month-first" or "as-typed".
            max_facts: State only this many triples, the most telling. `Description.omitted` has the rest.
            beam_size: For checked text, the most candidates that are scored for each passage.
            seed: Makes sampling repeatable.
            max_length: In tokens, a name being one: of a raw text, or of a checked sentence that joins facts.
        """
        checked = not raw and self.config.check == "on"
        if checked:
            beam_size = _CANDIDATES if beam_size is None else beam_size
            length_penalty = _CANDIDATE_LENGTH_PENALTY if length_penalty is None else length_penalty
            sources = self._sources(phrases, builtin_wordings)
        elif phrases or max_facts is not None:
            raise ConfigError("phrases and max_facts apply to checked text, and this text would be raw")
        if max_facts is not None and not (isinstance(max_facts, Integral) and max_facts > 0):
            raise ConfigError(f"max_facts must be a whole number above 0, not {max_facts!r}")
        search = self._search(beam_size, length_penalty, sample=sample, temperature=temperature, max_length=max_length)
        style = self._style(date_format, max_length)
        generator = None if seed is None else torch.Generator().manual_seed(seed)
        for chunk in _chunks(self._validated(example, checked) for example in as_examples(graphs)):
            if checked:
                yield from describe(self.model, chunk, sources, style, search, max_facts, generator)
            else:
                yield from (Description(texts[0][0], checked=False) for texts in self._raw(chunk, search, generator))

    def wordings(
        self,
        graphs: Any,
        *,
        phrases: Phrases | None = None,
        builtin_wordings: bool = True,
        date_format: str = "day-first",
    ) -> list[PredicateWording]:
        """Each predicate of the graphs, commonest first, with its count, wording, source and an example sentence."""
        if self.config.check != "on":
            raise ConfigError("wordings apply to checked text, and this model has check=off")
        return list_wordings(as_examples(graphs), self._sources(phrases, builtin_wordings), self._style(date_format))

    def n_best(self, graph: Any, n: int = 4, *, length_penalty: float | None = None) -> list[tuple[str, float]]:
        """The `n` best raw texts of a beam search, with their scores."""
        search = self._search(max(n, 2), length_penalty)
        return self._raw([self._validated(as_example(graph), checked=False)], search)[0][:n]

    def explain(self, graph: Any, *, beam_size: int | None = None) -> Explanation:
        """What the model attended to and copied while it wrote its raw text."""
        return explain(self.model, self._validated(as_example(graph), checked=False), self._search(beam_size, None))

    def evaluate(self, examples: Any, *, metrics: Sequence[str] | None = None, **options: Any) -> "Report":
        """Generate and score. `metrics` are those of `score_texts`, and "perplexity"."""
        # Imported here, so that generating does not wait for sacreBLEU.
        from graphwriter.metrics.likelihood import perplexity
        from graphwriter.metrics.report import Scorer

        examples, device = list(as_examples(examples)), str(self.model.device)
        scorer = Scorer(examples, metrics, others=["perplexity"], is_known=self.model.codec.knows, device=device)
        descriptions = list(self.stream(examples, **options))
        texts = [description.text for description in descriptions]
        report = scorer.report(texts, kind="checked" if descriptions[0].checked else "raw")
        for part, indices in scorer.parts.items():
            if "perplexity" in scorer.metrics:
                report.scores[part]["perplexity"] = perplexity(self.model, [examples[index] for index in indices])
            literal = [s.literal for index in indices for s in descriptions[index].sentences for _ in s.triples]
            if literal:
                report.scores[part]["triples_by_last_resort"] = 100 * sum(literal) / len(literal)
        return report

    def save(self, folder: str | Path) -> None:
        folder = Path(folder)
        if any((folder / name).exists() for name in FILES):
            raise ModelError(f"{folder} already holds a model's files: choose another folder")
        wordings_of(self.model)
        save_model(self.model, folder)

    def _sources(self, phrases: Phrases | None, builtin: bool) -> Sources:
        is_english = self.config.language == "en"
        own = read_phrases(phrases or {}, is_english=is_english)
        return Sources(own, self._learned, is_english=is_english, builtin=builtin)

    def _style(self, date_format: str, max_length: int | None = None) -> Style:
        if date_format not in DATE_FORMATS:
            raise unknown_name("date_format", str(date_format), DATE_FORMATS)
        return Style(self.config.language == "en", date_format, max_length)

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
