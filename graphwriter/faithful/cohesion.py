"""Spare the reader an English subject's name where the sentence before has just given it."""

import dataclasses

from graphwriter.data.predicates import wording
from graphwriter.data.values import may_be_person
from graphwriter.faithful.description import Sentence


def without_repeated_subjects(sentences: list[Sentence]) -> list[Sentence]:
    shortened = sentences[:1]
    for sentence in sentences[1:]:
        before = shortened[-1]
        subjects = {triple.subject for triple in before.triples + sentence.triples}
        if len(subjects) == 1 and before.triples and not sentence.literal and min(subjects) in before.text:
            sentence = dataclasses.replace(sentence, text=_shortened(sentence, min(subjects)))
        shortened.append(sentence)
    return shortened


def _shortened(sentence: Sentence, subject: str) -> str:
    text = sentence.text
    is_thing = not may_be_person(subject)
    for label in (wording(triple).text for triple in sentence.triples):
        for start in (f"The {label} of {subject} ", f"The {label} of the {subject} ", f"{subject}'s {label} "):
            if text.startswith((f"{start}is ", f"{start}are ", f"{start}was ")):
                return f"{'Its' if is_thing else 'The'} {label} {text.removeprefix(start)}"
    for start in (f"{subject} ", f"The {subject} "):
        if is_thing and text.startswith((f"{start}is ", f"{start}has ", f"{start}was ")):
            return "It " + text.removeprefix(start)
    return text
