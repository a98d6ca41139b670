"""Wordings for a model saved in format 1 or 2, which stores none: they are learned from its own one-triple texts."""

from graphwriter.codec.tokens import Mention, plain, words
from graphwriter.data.example import Example, Triple
from graphwriter.data.values import ValueKind
from graphwriter.english.clauses import is_reversed
from graphwriter.english.wordlists import FUNCTION_WORDS
from graphwriter.search.decoding import decode
from graphwriter.search.settings import Search
from graphwriter.text_model import TextModel
from graphwriter.verbalize.learning import learn_wordings
from graphwriter.verbalize.wording import SLOT, Entry

# No vocabulary has these, so the model can only copy them.
_SUBJECTS = ("Qavrel Zond", "Ximmet")
_VALUES = {
    ValueKind.NAME: ("Wuxley Orn", "Jathrop"),
    ValueKind.TERM: ("plenk", "drovish yalm"),
    ValueKind.NUMBER: ("73", "48613"),
    ValueKind.MEASURE: ("73 zu", "6.4 zu"),
    ValueKind.YEAR: ("1873", "1964"),
    ValueKind.DATE: ("1873-03-17", "1964-11-23"),
}
_BEAM = 6
# A text is used if its log-probability is within this of the best text that is.
_MARGIN = 1.0
_MOST_ADDED_WORDS = 3


def wordings_of(model: TextModel) -> list[Entry]:
    """The model's learned wordings. Those of an older format are derived on first use."""
    if model.wordings is None:
        model.wordings = _derive(model)
    return model.wordings


def _derive(model: TextModel) -> list[Entry]:
    codec, is_english = model.codec, model.config.language == "en"
    probes = [
        (Example((Triple(subject, label, value),)), allowed | FUNCTION_WORDS if is_english else allowed)
        for label, (kinds, allowed) in model.predicate_cues.items()
        for kind in kinds
        for subject, value in zip(_SUBJECTS, _VALUES.get(ValueKind(kind), ()), strict=False)
    ]
    sources = [codec.source(example) for example, _ in probes]
    found = decode(model, sources, Search(beam_size=_BEAM, length_penalty=0.0))
    examples = []
    for (example, allowed), source, candidates in zip(probes, sources, found, strict=True):
        texts = [(codec.text(source, ids), score) for ids, score in candidates]
        segmented = [source.preprocessed.finder.segment(text, fuzzy=False) for text, _ in texts]
        # A raw text may say anything. Training noted which words state each predicate.
        fit = [
            text
            for text, tokens in zip(texts, segmented, strict=True)
            if all(isinstance(token, Mention) or plain(token) in allowed for token in tokens)
            and {token.referent for token in tokens if isinstance(token, Mention)} >= set(example.entities)
        ]
        usable = tuple(text for text, score in fit if score >= fit[0][1] - _MARGIN)
        examples += [Example(example.triples, references=usable)] if usable else []
    # The network's second thoughts are often wrong.
    entries = [{**entry, "say": entry["say"][:1]} for entry in learn_wordings(examples, is_english=is_english)]
    return [entry for entry in entries if _is_safe(entry["say"][0], entry["for"][0], is_english)]


def _is_safe(wording: str, label: str, is_english: bool) -> bool:
    """In a language that nothing here can read, only brevity shows that a wording adds no claim."""
    if is_english:
        return not is_reversed(wording, label)
    return sum(word.isalnum() and word not in label for word in words(SLOT.sub(" ", wording))) <= _MOST_ADDED_WORDS
