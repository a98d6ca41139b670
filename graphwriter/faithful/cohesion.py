"""Spare the reader an English subject's name where the sentence before has just given it."""

import dataclasses

from graphwriter.codec.predicates import label_of
from graphwriter.data.values import may_be_person
from graphwriter.faithful.description import Sentence


def without_repeated_subjects(sentences: list[Sentence]) -> list[Sentence]:
    shortened = sentences[:1]
    for sentence in sentences[1:]:
        before = shortened[-1]
        subjects = {triple.subject for triple in before.triples + sentence.triples}
        if len(subjects) == 1 and before.triples and not sentence.literal and min(subjects) in before.text:
            sentence = dataclasses.replace(sentence, text=_shortened(sentence, before))
        shortened.append(sentence)
    return shortened


def _shortened(sentence: Sentence, before: Sentence) -> str:
    text, subject = sentence.text, sentence.triples[0].subject
    # "It" is read as whatever the sentence before opened with.
    opening = before.text[: before.text.index(subject)]
    is_it = not may_be_person(subject) and {"is", "are", "was", "were"}.isdisjoint(opening.split())
    is_it &= not any(triple.object in opening for triple in before.triples)
    for label in (label_of(triple).text for triple in sentence.triples):
        for start in (f"The {label} of {subject} ", f"The {label} of the {subject} ", f"{subject}'s {label} "):
            if text.startswith((f"{start}is ", f"{start}are ", f"{start}was ")):
                return f"{'Its' if is_it else 'The'} {label} {text.removeprefix(start)}"
    for start in (f"{subject} ", f"The {subject} "):
        if is_it and text.startswith((f"{start}is ", f"{start}has ", f"{start}was ")):
            return "It " + text.removeprefix(start)
    return text
