"""The English frames in which any predicate can be stated truly, whatever it means.

A sentence is matched as a string of symbols: `E3` is an entity, `L1` a predicate, and the rest are words.
"""

import re
from functools import lru_cache

_ARTICLE = r"(?:(?:the|a|an) )?"
_VALUE = rf'(?:(?:called|named) )?{_ARTICLE}(?:" )?{{O}} (?:" )?(?=$|[.,;]|and |which |who |whose |with |while )'
_IS = r"(?:is|are|was|were) (?:also )?"
_HAS = r"(?:also )?(?:has|have|had) "
_OPENS = r"(?:^|(?<=and )|(?<=, )|(?<=; )|(?<=while ))"
# The subject is named on the spot, or is the sentence's own subject, carried on by "and" or "it".
_ACTS = (
    rf"(?:{_OPENS}(?:the )?{{S}} |{{S}} (?:, )?(?:which|who|that) "
    rf"|(?P<topic>{_OPENS}(?:it|they) )|(?P<subject>(?<=and )|(?<=, )))"
)
_OWNS = rf"(?:{_OPENS}(?:the )?{{S}} ['’]s? |{{S}} (?:, )?whose |(?P<topic>{_OPENS}(?:its|their) ))"

_VERB_FRAMES = (rf"{_ACTS}(?:also )?{{L}} {_VALUE}",)
_NOUN_FRAMES = (
    rf"{_OPENS}the {{L}} (?:of|for) (?:the )?{{S}} {_IS}{_VALUE}",
    rf"{_OWNS}{{L}} {_IS}{_VALUE}",
    rf"(?P<topic>{_OPENS}the ){{L}} {_IS}{_VALUE}",
    rf"{_ACTS}{_HAS}(?:(?:a|an|the) {{L}} of |the {{L}} ){_VALUE}",
    rf"(?P<list>(?<=and )|(?<=, ))(?:a|an) {{L}} of {_VALUE}",
    rf"{_OPENS}(?:the )?{{O}} {_IS}(?:the {{L}} (?:of|for) (?:the )?{{S}} (?!['’])|(?:the )?{{S}} ['’]s {{L}} )",
)


@lru_cache(maxsize=1 << 12)
def _compiled(subject: str, label: str, value: str, is_verb: bool) -> list[re.Pattern[str]]:
    frames = _VERB_FRAMES if is_verb else _NOUN_FRAMES
    return [re.compile(frame.format(S=rf"\b{subject}", L=label, O=value)) for frame in frames]


def states(sentence: str, subject: str, label: str, value: str, *, is_verb: bool, topic: str | None) -> bool:
    """Whether the sentence states this fact. `topic` is the entity that "it" would be read as."""
    for frame in _compiled(subject, label, value, is_verb):
        for match in frame.finditer(sentence):
            implied = {name for name, text in match.groupdict().items() if text is not None}
            before = sentence[: match.start()]
            if not implied:
                return True
            if topic != subject or re.search(r"\b(which|who|whose|that|where)\b", before):
                continue
            if implied == {"topic"}:
                return True
            # The first clause must have the topic itself for its subject, not "its height" or "the height of".
            is_subject = re.match(rf"(?:(?:the )?{subject}|it|they) (?!['’])", before)
            is_shared = is_subject and not re.search(r"\b(its|their)\b|(and|,) (the )?(L|E\d+ (is|was|has|L|['’]))", before[:-1] + "$")
            if is_shared and (implied == {"subject"} or re.search(r"\b(has|had|have) \w+ L\d+ \S+ E\d+ (, |and )+$", before) or re.search(r"(, |and )an? L\d+ of E\d+ (, |and )+$", before)):
                return True
    return False
