"""What an example says beside its triples: typed values, periods, namesakes, negation and restrictions."""

import random
import re

import pytest

from graphwriter.data.example import Example, Triple
from graphwriter.data.typed import Alternatives, Date, Flag, Period, Quantity, Series, Verbatim
from graphwriter.verbalize.describe import proposers
from graphwriter.verbalize.phrases import read_phrases
from graphwriter.verbalize.phrasing import Style
from graphwriter.verbalize.sources import Sources, index_learned, table_entries


def year(number):
    return Date(number, precision="year")


def span(start, end=None):
    return Period(start and year(start), end and year(end))


def graph(*rows, names=None):
    """Each row is a triple, then perhaps its typed value and its periods."""
    values = {Triple(*row[:3]): each for row in rows for each in row[3:] if not isinstance(each, Period)}
    periods = {Triple(*row[:3]): tuple(each for each in row[3:] if isinstance(each, Period)) for row in rows}
    return Example(tuple(row[:3] for row in rows), values=values, periods=periods, names=names or {})


def texts(example, phrases=None, learned=(), is_english=True, date_format="day-first"):
    """The grammar's preferred text, then every other candidate."""
    own, learned = read_phrases(phrases or {}, is_english=is_english), index_learned(learned, is_english=is_english)
    sources = Sources(own, learned, is_english=is_english, builtin=True)
    passages = [each.candidates(24) for each in proposers(example, sources, Style(is_english, date_format))]
    return [" ".join(own[0].text for own in passages), *(other.text for own in passages for other in own[1:])]


CASES = [
    (
        [("Plato", "birthDate", "-0428", year(-428)), ("Plato", "occupation", "philosopher")],
        "Plato was a philosopher born in 428 BC.",
    ),
    (
        [("Ann Roe", "birthDate", "2000", Date(2000, precision="century")), ("Ann Roe", "occupation", "poet")],
        "Ann Roe is a poet born in the 20th century.",
    ),
    (
        [("Ann Roe", "birthDate", "1801", Date(1801, precision="century")), ("Ann Roe", "occupation", "poet")],
        "Ann Roe was a poet born in the 19th century.",
    ),
    ([("Acme", "inception", "1995", Date(1995, precision="decade"))], "Acme was established in the 1990s."),
    ([("Acme", "inception", "1968-03", Date(1968, 3, precision="month"))], "Acme was established in March 1968."),
    (
        [("Will Roe", "deathDate", "1616-04-23", Date(1616, 4, 23, calendar="Julian"))],
        "Will Roe died on 23 April 1616 (Julian calendar).",
    ),
    ([("Orn Tower", "height", "1454 foot", Quantity("+1454", "foot"))], "Orn Tower has a height of 1,454 feet."),
    ([("Ann Roe", "height", "172 cm", Quantity("172", "cm"))], "Ann Roe is 172 cm tall."),
    (
        [("Orn", "topSpeed", "9 metre per second", Quantity("9", "metre per second"))],
        "Orn has a top speed of 9 metres per second.",
    ),
    ([("Orn", "depth (m)", "1 foot", Quantity("1", "foot"))], "Orn has a depth of 1 foot."),
    ([("Acme", "numberOfEmployees", "1999", Quantity("1999"))], "Acme has 1,999 employees."),
    ([("Acme", "isOpen", "1", Flag(True)), ("Brill", "isOpen", "0", Flag(False))], "Acme is open. Brill is not open."),
    (
        [("Acme", "code", "1950-03-04", Verbatim()), ("Acme", "motto", "none", Verbatim())],
        "Acme, whose motto is none, has the code 1950-03-04.",
    ),
    (
        [("Acme", "location", "Paris or Lyon", Alternatives(("Paris", "Lyon"))), ("Acme", "location", "Oslo")],
        "Acme is located in Paris or Lyon. Acme is in Oslo.",
    ),
    ([("Ann Roe", "birthYear", "1920 or 1921", Alternatives(("1920", "1921")))], "Ann Roe was born in 1920 or 1921."),
    (
        [("Orn", "path", "1, 2, 2", Series(("1", "2", "2"))), ("Orn", "path", "3")],
        "Orn has a path of 3. The path of Orn is 1, 2, 2.",
    ),
    (
        [("Low Tide", "author", "Bo Lin, Ann Roe", Series(("Bo Lin", "Ann Roe")))],
        "Low Tide was written by Bo Lin and Ann Roe.",
    ),
    (
        [
            ("Ann Roe", "spouse", "Tom Kell", span(1998, 2003)),
            ("Ann Roe", "spouse", "Ivo Lund", span(1990, 1995)),
            ("Ann Roe", "spouse", "Bo Lin", span(2004)),
        ],
        "Ann Roe was married to Ivo Lund from 1990 to 1995 and to Tom Kell from 1998 to 2003. Roe has been "
        "married to Bo Lin since 2004.",
    ),
    (
        [
            ("Orn", "population", "5000", Quantity("5000"), span(2010, 2010)),
            ("Orn", "population", "6000", Quantity("6000"), span(2020, 2020)),
        ],
        "Orn had a population of 5,000 in 2010 and 6,000 in 2020.",
    ),
    ([("Ann Roe", "award received", "Orn Prize", span(1995, 1995))], "Ann Roe received the Orn Prize in 1995."),
    (
        [("Orn", "capital", "Vask", span(None, 1871)), ("Orn", "capital", "Tolm", span(1871))],
        "Orn's capital was Vask until 1871. Its capital has been Tolm since 1871.",
    ),
    (
        [
            ("Ann Roe", "employer", "Acme", Period(has_ended=True)),
            ("Ann Roe", "member of", "Orn Club", span(1990, 1992), span(1995, 1999)),
        ],
        "Ann Roe worked for Acme for a time and was a member of Orn Club from 1990 to 1992 and from 1995 to 1999.",
    ),
    ([("Ann Roe", "member of", "Orn Club", span(2020, 2040))], "Ann Roe is a member of Orn Club from 2020 to 2040."),
    (
        [("Ann Roe", "spouse", "Bo Lin", span(1950)), ("Ann Roe", "deathYear", "1990")],
        "Ann Roe was married to Bo Lin from 1950. Roe died in 1990.",
    ),
    (
        [
            ("Orn", "type", "town", span(1900, 1950)),
            ("Orn", "type", "city"),
            ("Orn", "country", "Peru", span(1900, 1950)),
        ],
        "Orn is a city. It was a town from 1900 to 1950 and was in Peru from 1900 to 1950.",
    ),
    ([("Orn", "§§", "12", span(1990, 1995))], 'The "§§" entry for Orn was 12 from 1990 to 1995.'),
    (
        [("Aspirin", "not treats", "asthma"), ("Aspirin", "not treats", "gout"), ("Aspirin", "treats", "pain")],
        "Aspirin treats pain and does not treat asthma or gout.",
    ),
    (
        [
            ("Ann Roe", "not birthPlace", "Oslo"),
            ("Ann Roe", "not deathPlace", "Rome"),
            ("Ann Roe", "occupation", "poet"),
        ],
        "Ann Roe is a poet and was not born in Oslo. Roe did not die in Rome.",
    ),
    (
        [("Orn", "not type", "former city"), ("Orn", "not capital", "Vask")],
        "Orn is not a former city. The capital of Orn is not Vask.",
    ),
    ([("Veltra", "not may treat", "gout")], 'The "not may treat" entry for Veltra is gout.'),
    (
        [
            ("herbivore", "subclass of", "animal"),
            ("herbivore", "eats only", "plant"),
            ("herbivore", "disjoint with", "carnivore"),
        ],
        "A herbivore is an animal, eats only plants and is never a carnivore.",
    ),
    (
        [
            ("Margherita", "has topping some", "mozzarella topping"),
            ("Margherita", "has topping some", "tomato topping"),
        ],
        "Margherita has at least one mozzarella topping and at least one tomato topping.",
    ),
    (
        [
            ("Margherita", "has topping only", "cheese or herb", Alternatives(("cheese", "herb"))),
            ("Margherita", "has base exactly 1", "pizza base"),
        ],
        "Margherita has only cheeses or herbs as toppings and has exactly one pizza base.",
    ),
    (
        [
            ("tripod", "has part at least 3", "leg"),
            ("tripod", "is part of some", "camera rig"),
            ("tripod", "equivalent to", "stand"),
        ],
        "A tripod is the same as a stand, has at least 3 legs as parts and is part of at least one camera rig.",
    ),
    ([("Vask", "eats only", "plant"), ("Vask", "eats only", "root")], "Vask eats only plants. Vask eats only roots."),
]


@pytest.mark.parametrize(("rows", "expected"), CASES, ids=lambda each: each if isinstance(each, str) else "")
def test_the_grammars_own_text(rows, expected):
    assert texts(graph(*rows))[0] == expected


@pytest.mark.parametrize(
    ("date_format", "expected"),
    [("day-first", "4 March 1950"), ("month-first", "March 4, 1950"), ("as-typed", "1950-03-04")],
)
def test_a_typed_date_follows_the_date_format(date_format, expected):
    example = graph(("Ann Roe", "birthDate", "1950-03-04", Date(1950, 3, 4)))
    assert texts(example, date_format=date_format)[0] == f"Ann Roe was born on {expected}."


def test_a_phrase_takes_the_preposition_of_its_date():
    example = graph(("Tern", "debut", "1990", Date(1990, precision="decade")))
    assert texts(example, {"debut": "first flew on"})[0] == "Tern first flew in the 1990s."


@pytest.mark.parametrize(
    ("unit", "expected"), [("foot", "Orn is 1,454 feet high."), ("metre", "Orn has a height of 1,454 metres.")]
)
def test_a_wordings_own_unit_is_neither_doubled_nor_put_for_another(unit, expected):
    example = graph(("Orn", "height", "1454", Quantity("1454", unit)))
    assert texts(example, {"height": "{s} is {o} feet high"})[0] == expected


def test_what_is_left_unsaid_is_not_denied_either():
    assert texts(graph(("Orn", "not treats", "gout")), {"treats": None}) == [""]


NAMES = {"Paris (2)": "Paris", "Paris (3)": "Paris"}


def test_namesakes_are_told_apart_as_subjects_and_as_objects():
    rows = [
        ("Ann Roe", "birthPlace", "Paris (2)"),
        ("Ann Roe", "deathPlace", "Paris"),
        ("Paris (3)", "mayor", "Bo Lin"),
    ]
    found = texts(graph(*rows, ("Paris (2)", "twinCity", "Paris"), names=NAMES))
    assert found[0] == (
        "Ann Roe was born in Paris, which is twinned with another Paris. Roe died in the second Paris. The "
        "mayor of a third Paris is Bo Lin."
    )
    assert not any("(" in text for text in found)


def test_another_language_gets_neutral_marks():
    rows = [
        ("Paris", "Höhe", "35 m", Quantity("35", "m"), span(1990, 1995)),
        ("Paris (2)", "ab", "2000", Date(2000, precision="century")),
    ]
    expected = "Paris [1] — Höhe: 35 m (1990–1995). Paris [2] — ab: 1901–2000."
    assert texts(graph(*rows, names=NAMES), is_english=False) == [expected]


def test_no_candidate_states_an_ended_fact_as_current_or_without_its_years():
    phrases = {"admires": "admires", "emblem": "the emblem", "ghost": "{o} haunts {s}"}
    learned = [{"for": "owner", "say": ["is owned by", "the owner"], "single": True, "after": {"a place": "of {o}"}}]
    predicates = [*phrases, "owner", "type", "country", "capital", "spouse", "hullColour", "§§"]
    for seed in range(60):
        rng = random.Random(seed)
        lasting = [
            (rng.choice(["Orn", "Vask"]), rng.choice(predicates), rng.choice(["Vask", "city"])) for _ in range(4)
        ]
        ended = (rng.choice(["Orn", "Vask"]), rng.choice(predicates), "Zed", span(1990, 1995))
        for text in texts(graph(*lasting, ended), phrases, learned):
            for clause in re.split(r"\. |, | and ", text):
                if "Zed" in clause:
                    assert "from 1990 to 1995" in clause and re.search(
                        r"\b(was|had|admired|included|haunted|lay|came)\b", clause
                    ), text


def test_every_candidate_of_any_mixture_states_each_triple_once():
    labels = [label for label in table_entries() if len(table_entries()[label]) > 1] + [
        "eats only",
        "has leg some",
        "§§",
    ]
    keys = [
        "Paris",
        "Paris (2)",
        "Ann Cox",
        "ann cox",
        "17",
        "2002",
        "1996-97",
        "List of lakes",
        "[T]",
        "film",
        "Soviet Union",
    ]
    typed = [
        year(-428),
        Quantity("1454", "foot"),
        Flag(False),
        Verbatim(),
        Alternatives(("A", "B")),
        Series(("1", "1")),
    ]
    extras = [*typed, span(1990, 1995), span(2004), span(2040), Period(has_ended=True)]
    sources = Sources({}, {}, is_english=True, builtin=True)
    for seed in range(300):
        rng, rows = random.Random(seed), []
        for _ in range(rng.randint(1, 9)):
            label = "not " * (rng.random() < 0.1) + rng.choice(labels + ["type", "[TITLE]", "date", "total"] * 30)
            rows.append(
                (rng.choice(keys[seed % 9 :][:3]), label, rng.choice(keys), *rng.sample(extras, rng.random() < 0.4))
            )
        example, stated = graph(*rows, names=NAMES), []
        for proposer in proposers(example, sources, Style()):
            candidates = proposer.candidates(6)
            [own] = {tuple(sorted(t for s in each.sentences for t in s.triples)) for each in candidates}
            stated += own
            assert not any(re.search(r"[{}\0]|  |,[,.]|\(2\)", each.text) for each in candidates), candidates[0].text
        assert sorted(stated) == sorted(example.triples)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("Puerto Rico, Munoz Airport", "airport"), ("Newark, Liberty", "airport"), ("Rome, Open City", "film")],
)
def test_a_name_is_not_shortened_to_the_place_that_opens_it(name, kind):
    rows = [(name, "type", kind), *((name, label, "12") for label in ("longest", "widest", "deepest"))]
    for text in texts(graph(*rows)):
        assert name.partition(",")[0] not in text.replace(name, "")


@pytest.mark.parametrize(
    ("rows", "text"),
    [
        ([("Dax", "Founded", "2013 (1888)")], "Dax was founded in 2013 (1888)."),
        ([("Dax", "established", "1950s")], "Dax was established in the 1950s."),
        ([("Ann Roe", "weight", "70")], "Ann Roe has a weight of 70."),
        ([("Dax", "note", "Shut"), ("Dax", "note", "Sold")], 'Dax has the notes "Shut" and "Sold".'),
        ([("Dax", "director", "Ann Roe"), ("Ann Roe", "type", "person")], "The director of Dax is Ann Roe."),
        ([("Ann", "birth year", "1974"), ("Ann", "birth date", "4 July 1974")], "Ann was born on 4 July 1974."),
        ([("Ann", "birthPlace", "Kansas"), ("Ann", "birthPlace", "Orn, Kansas")], "Ann was born in Orn, Kansas."),
        (
            [("Ann", "birthPlace", "Virginia"), ("Ann", "birthPlace", "West Virginia")],
            "Ann was born in Virginia and West Virginia.",
        ),
    ],
)
def test_values_as_tables_hold_them(rows, text):
    assert texts(graph(*rows))[0] == text
