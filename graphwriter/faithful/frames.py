"""The English frames in which any predicate can be stated truly, whatever it means.

A sentence is matched as a string of symbols, each followed by a space: `E3` is an entity, `L1` a
predicate, and the rest are words in lower case.
"""

import re
from functools import lru_cache

from graphwriter.data.values import ValueKind

_VALUE = r'{LEAD}(?:(?:the|a|an) )?(?:" )?{O} (?:" )?(?=$|[.,;]|and |which |whose |while )'
# `grammar.mend` settles the tense and number afterwards.
_IS = r"(?:is|are|was|were) (?:also )?"
_HAS = r"(?:also )?has "
_OPENS = r"(?:^|(?<=and )|(?<=, )|(?<=; )|(?<=while ))"
# A frame either names its subject, or leaves it to be the `topic`, or `shares` it with the clause before.
_ACTS = rf"(?:^(?:the )?{{S}} |{{S}} (?:, )?which |(?P<topic>{_OPENS}it )|(?P<shares>(?<=and )|(?<=, )))"
_OWNS = rf"(?:{_OPENS}(?:the )?{{S}} ['’]s |{{S}} (?:, )?whose |(?P<topic>{_OPENS}its ))"

_VERB_FRAMES = (rf"{_ACTS}(?:also )?{{L}} {_VALUE}",)
_NOUN_FRAMES = (
    rf"{_OPENS}the {{L}} (?:of|for) (?:the )?{{S}} {_IS}{_VALUE}",
    rf"{_OWNS}{{L}} {_IS}{_VALUE}",
    rf"(?P<topic>{_OPENS}the ){{L}} {_IS}{_VALUE}",
    rf"{_OPENS}(?:the )?{{O}} (?:is|are) (?:the {{L}} (?:of|for) (?:the )?{{S}} (?!['’])|(?:the )?{{S}} ['’]s {{L}} )",
)
# "Has a length of 12" is plain, but "has a founder of Smith" reads as something else.
_QUANTITY_FRAMES = (
    rf"{_ACTS}{_HAS}(?:a|an) {{L}} of {_VALUE}",
    rf"(?P<continues>(?<=and )|(?<=, ))(?:a|an) {{L}} of {_VALUE}",
)
_NAME_FRAMES = (rf"{_ACTS}{_HAS}the {{L}} {_VALUE}",)
_FRAMES_BY_KIND = {
    **dict.fromkeys((ValueKind.NUMBER, ValueKind.MEASURE), _QUANTITY_FRAMES),
    **dict.fromkeys((ValueKind.NAME, ValueKind.TERM), _NAME_FRAMES),
}
_A = r"(?:a|an|the|one of the) "
_CALLED_ONE_OF = re.compile(
    rf"(?:(?:^|, |\b(?:as|be|being|and) |{_IS}){_A}|(?:are|were) )(\S+) (?:of|on|in|for|to) (?:{_A})?(E\d+) "
)
_CALLED_ONE = re.compile(rf"(E\d+) {_IS}{_A}(\S+) (?=[.,]|and )")
_RELATIVE_CLAUSE = re.compile(r"\b(?:which|who|whose|that|where) ")
_NEW_SUBJECT = re.compile(
    r"\b(?:its|their) |(?:and|,) (?:the L\d+ (?:is|are|of|for)|(?:the )?E\d+ (?:is|was|has|L|['’]))"
)
_LIST_OF_HAS = re.compile(r"\bhas (?:\w+ L\d+ (?:of )?E\d+ (?:, |and )+)+$")
_OF_A_PREDICATE = re.compile(
    r"(?:the L\d+ (?:(?:of|for) (?:the )?E\d+ )?|(?:(?:the )?E\d+ ['’]s|its|.* whose) L\d+ )"
    rf"{_IS}(?:\w+ )?E\d+ (?:, )?and (?:also )?(?:has|have|is|are|was|were) "
)


def shares_wrong_subject(sentence: str) -> bool:
    """In "the mayor of X is Y and has Z", it is the mayor who has Z."""
    return _OF_A_PREDICATE.match(sentence) is not None


def reverses(sentence: str, subject: str, label: str, value: str, *, noun: str) -> bool:
    """Whether the subject is called what the value is, as in "S is a variant of O" or "a variant of O is S".

    `noun` is the predicate's last word, which a text can also write for itself.
    """
    nouns = (label, noun, noun + "s")
    return any(said in nouns and name == value for said, name in _CALLED_ONE_OF.findall(sentence)) or any(
        said in nouns and name == subject for name, said in _CALLED_ONE.findall(sentence)
    )


@lru_cache(maxsize=1 << 12)
def _compiled(subject: str, label: str, value: str, is_verb: bool, kind: ValueKind) -> list[re.Pattern[str]]:
    lead = "" if is_verb else "(?:(?:on|in) )?" if kind is ValueKind.DATE else "(?:(?:called|named) )?"
    frames = _VERB_FRAMES if is_verb else _NOUN_FRAMES + _FRAMES_BY_KIND.get(kind, ())
    return [re.compile(frame.format(S=subject, L=label, O=value, LEAD=lead)) for frame in frames]


def states(sentence: str, subject: str, label: str, value: str, *, is_verb: bool, kind: ValueKind, topic: str) -> bool:
    """Whether the sentence states this fact. `topic` is the entity that "it" would be read as."""
    for frame in _compiled(subject, label, value, is_verb, kind):
        for match in frame.finditer(sentence):
            before = sentence[: match.start()]
            implied = match.lastgroup
            if implied is None:
                return True
            if topic != subject or _RELATIVE_CLAUSE.search(before):
                continue
            # To be shared, the subject must be the topic itself, not "its height" or "the height of" it.
            is_shared = re.match(rf"(?:(?:the )?{subject}|it) (?!['’])", before) and not _NEW_SUBJECT.search(before)
            if implied == "topic" or (is_shared and (implied == "shares" or _LIST_OF_HAS.search(before))):
                return True
    return False
