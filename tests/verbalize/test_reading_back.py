"""Every checked text, read back into triples by a reader that shares no code with the grammar."""

import datetime
import random
import re
from collections import Counter

import pytest

import graphwriter as gw

MONTHS = "January February March April May June July August September October November December".split()
PERSON, PLACE = {"subject": "person"}, {"subject": "place", "object": "place"}
# Each predicate's wording, and the words by which the reader knows it.
PREDICATES = {
    "kind": ({"say": "is {a:o}", "topic": "identity", "object": "term"}, r"(?:(?:is|was) |, )an?"),
    "admires": ({"say": "admires"}, r"admire[sd]?"),
    "painter": ({"say": ["was painted by", "the painter"], "topic": "creator", "single": True}, r"painted by"),
    "birthPlace": ({"say": "was born in", "topic": "birth", "event": "birth", **PERSON}, r"born in"),
    "birthDate": (
        {"say": "was born {when:o}", "value": "day", "topic": "birth", "after": {"birth": "{when:o}"}, **PERSON},
        r"(?:born )?on",
    ),
    "deathPlace": ({"say": "died in", "topic": "death", "ends": True, **PERSON}, r"died in"),
    "within": ({"say": "lies in", "topic": "place", "after": {"a place": "in {o}"}, **PLACE}, r"(?:lies? |lay )?in"),
    "spouse": ({"say": "is married to", "time": "ever", "topic": "family"}, r"married to"),
    "dislikes": ({"say": "is not fond of"}, r"not fond of"),
    "towers": ({"say": "has a tower count of", "value": "count", "topic": "measure"}, r"a tower count of"),
    "emblem": ({"say": "the emblem", "single": True}, None),
    "ally": ({"say": "the ally"}, None),
    "ghost": ({"say": "{o} haunts {s}"}, None),
    "gender": ({"say": "{s} is female", "equals": "female", "states": "female", "topic": "identity"}, None),
    "§§": (None, None),
}
PHRASES = {predicate: entry for predicate, (entry, _) in PREDICATES.items() if entry}
NOUNS = {"painter": "painters?", "emblem": "emblems?", "ally": "all(?:y|ies)"}
TYPES = ["city", "surgeon", "film", "airline", "engineer"]
ODD = [
    "杰尔",
    "Łø",
    "é́",
    "עב",
    "🙂",
    "<b>",
    "{o}",
    "{s}",
    "$x^2$",
    '"',
    "'s",
    " and ",
    ", ",
    "; ",
    " of ",
    ". ",
    "\\1",
    "-",
]
GAP = r"(?:[ ,]|\b(?:and|is|are|was|were|has|have|had|been|each|also)\b)"
ENTITY = r"(?:the )?⟦\d+⟧"
LIST = rf"{ENTITY}(?:(?:[,;]|[,;]? (?:and|or|as well as)) {ENTITY})*"


def random_entities(rng):
    """Each entity with the documented forms of its mention."""

    def stem():
        return rng.choice("QXZ") + "".join(rng.choice("bdgkmnrz") + rng.choice("aeiou") for _ in range(4))

    forms = {}
    for _ in range(rng.randint(1, 9)):
        a, b, given = stem(), stem(), rng.choice(["Anna", "Peter"])
        odd = a + "".join(rng.sample(ODD, rng.randint(1, 2))) + b
        forms |= rng.choice(
            [
                {a: []},
                {f"{given} {a}": [a]},
                {f"{given} {a}": [a], f"Maria {a}": [a]},
                {f"{a}_{b}": [f"{a} {b}"]},
                {f"{a} (river)": [f"river {a}", a]},
                {f"{a} (river)": [f"river {a}", a], f"{a} (film)": [f"film {a}", a]},
                {f"{a}, {b}": [a]},
                {f"Museum of {a}": []},
                {odd: [odd.partition(", ")[0]]},
            ]
        )
    return forms


def random_graph(rng):
    forms = random_entities(rng)
    names, triples = list(forms), set()
    for _ in range(rng.randint(1, 24)):
        subject, predicate = rng.choice(names[: rng.randint(1, len(names))]), rng.choice(list(PREDICATES))
        value = {"kind": rng.choice(TYPES), "gender": "female"}.get(predicate, rng.choice(names))
        if predicate == "towers":
            value = str(count := rng.choice([3, 4500, 120_000]))
            forms[value] = [f"{count:,}"]
        elif predicate == "birthDate":
            value = str(day := datetime.date(rng.randint(1850, 2000), rng.randint(1, 12), rng.randint(1, 28)))
            forms[value] = [f"{day.day} {MONTHS[day.month - 1]} {day.year}"]
        triples.add((subject, predicate, value))
    triples = sorted(triples)
    rng.shuffle(triples)
    used = {name: forms.get(name, []) for subject, _, value in triples for name in (subject, value) if name != "female"}
    # A form that two entities share names neither.
    shared = Counter(form for others in used.values() for form in others)
    return triples, {name: [form for form in others if shared[form] == 1] for name, others in used.items()}


class Reader:
    """Reads left to right. A clause is of the sentence's subject until a relative clause takes up another name."""

    def __init__(self, forms):
        self.names = list(forms)
        self.numbers = {form: n for n, (name, others) in enumerate(forms.items()) for form in (name, *others)}
        self.facts, self.previous = set(), None

    def read(self, text):
        longest_first = "|".join(map(re.escape, sorted(self.numbers, key=len, reverse=True)))
        marked = re.sub(rf"(?<![\w,])(?:{longest_first})(?!\w|,\d)", lambda m: f"⟦{self.numbers[m[0]]}⟧", text)
        for sentence in re.split(r"\.\s+", marked.removesuffix(".")):
            self.rest = sentence[0].lower() + sentence[1:]
            self.sentence()
        return self.facts

    def take(self, pattern):
        if match := re.match(pattern, self.rest):
            self.rest = self.rest[match.end() :]
        return match

    def named(self, text):
        return [self.names[int(number)] for number in re.findall(r"⟦(\d+)⟧", text)]

    def state(self, subjects, predicate, values):
        self.facts |= {(subject, predicate, value) for subject in subjects for value in values}

    def sentence(self):
        whole = [(rf"(?P<o>{ENTITY}) haunts (?P<s>{ENTITY})$", "ghost")]
        whole += [(rf'the "§§" entry for (?P<s>{ENTITY}) is (?P<o>{LIST})$', "§§")]
        whole += [(rf"(?P<o>{ENTITY}) (?:is|was) (?:the|an?) {n} of (?P<s>{ENTITY})$", p) for p, n in NOUNS.items()]
        whole += [(rf"among (?P<s>{ENTITY})'s {n} (?:are|were) (?P<o>{LIST})$", p) for p, n in NOUNS.items()]
        for pattern, predicate in whole:
            if match := self.take(pattern):
                self.previous = self.named(match["s"])[0] if pattern.startswith("among") else None
                self.state(self.named(match["s"]), predicate, self.named(match["o"]))
                return
        if match := self.take(rf"(born [io]n .*?), (?={ENTITY}(?:,? (?!and|or|as)[a-z]))"):
            # What stands before the subject is read after it.
            self.rest = re.sub(rf"^({ENTITY}),?", lambda name: f"{name[1]} {match[1]} and", self.rest)
        self.owners = self.subjects()
        self.previous, self.last = self.owners[0] if len(self.owners) == 1 else None, self.owners[0]
        while self.rest:
            self.clause()

    def subjects(self):
        for noun in NOUNS.values():
            if match := self.take(rf"the ({noun}) of ({ENTITY})"):
                self.rest = f" {match[1]}{self.rest}"
                return self.named(match[2])
        if re.match(r"(?:it|its|she|her) ", self.rest):
            assert self.previous
            self.rest = " " + self.rest
            return [self.previous]
        subjects = self.named(self.take(rf"({LIST})(?:'s)?")[1])
        if subjects[0] in TYPES:
            # "The surgeon" is the one entity that the text has called that.
            [bearer] = {s for s, predicate, value in self.facts if (predicate, value) == ("kind", subjects[0])}
            return [bearer]
        return subjects

    def clause(self):
        if self.take(r", (?:which|whose|who|where the)\b") or (
            re.match(r", an? ⟦", self.rest) and self.last not in TYPES
        ):
            self.owners = [self.last]
        if self.take(rf"{GAP}*?(?:she|her)\b") or self.take(rf"{GAP}*?female\b"):
            return self.state(self.owners, "gender", ["female"])
        if self.take(rf"{GAP}*?its?\b| whose\b| who\b| and (?:whose|where the|who|which)\b"):
            return None
        leads = {predicate: words for predicate, (_, words) in PREDICATES.items() if words}
        leads["kind"] += "|and an?"
        nouns = [(p, rf"{n},? (?:is|was|includes?|included|have included)") for p, n in NOUNS.items()]
        for predicate, lead in [*leads.items(), *nouns]:
            if match := self.take(rf"{GAP}*?(?:{lead}) ({LIST})"):
                return self.values(predicate, match[1])
        raise AssertionError(f"cannot read {self.rest!r}")

    def values(self, predicate, listed):
        values = self.named(listed)
        if len(values) == 2 and not re.search(" and | or | as well as ", listed):
            # "A, B" says that A lies in B.
            self.state(values[:1], "within", values[1:])
            values = values[:1]
        assert (" or " in listed) == (predicate == "dislikes" and len(values) > 1)
        self.state(self.owners, predicate, values)
        self.last = values[-1]


@pytest.fixture(scope="module")
def untrained(few, tiny):
    return gw.Writer(gw.build(few, learn_wordings=False, **tiny)[0])


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("bundled", {}),
        ("bundled", {"beam_size": 1}),
        ("bundled", {"max_length": 12}),
        ("untrained", {"length_penalty": 3.0}),
        ("untrained", {"sample": True, "temperature": 100.0, "seed": 0, "beam_size": 24}),
    ],
    ids=str,
)
def test_a_reader_recovers_every_fact_and_no_other(model, options, request):
    cases = [random_graph(random.Random(f"{model} {options} {seed}")) for seed in range(150)]
    graphs = [triples for triples, _ in cases]
    found = request.getfixturevalue(model).stream(graphs, phrases=PHRASES, builtin_wordings=False, **options)
    for (triples, forms), description in zip(cases, found, strict=True):
        assert Reader(forms).read(description.text) == set(triples), description.text
        assert sorted(triple for sentence in description.sentences for triple in sentence.triples) == sorted(triples)


def test_the_reader_notices_a_fact_on_the_wrong_subject():
    forms = {"Qa": [], "Xe": [], "Zo": []}
    assert Reader(forms).read("Qa admires Xe and lies in Zo.") == {("Qa", "admires", "Xe"), ("Qa", "within", "Zo")}
    assert Reader(forms).read("Qa admires Xe, which lies in Zo.") == {("Qa", "admires", "Xe"), ("Xe", "within", "Zo")}
