import json

import pytest

import graphwriter as gw
from graphwriter.errors import DataError

PEAK = [("Orn", "elev", "900")]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("rises to", "Orn rises to 900."),
        ("the summit", "The summit of Orn is 900."),
        ("{s} is {o} feet high", "Orn is 900 feet high."),
        ("{o} feet is the height of {s}", "900 feet is the height of Orn."),
        (
            [{"say": "dates from", "value": "day"}, {"say": "is {o} feet high", "value": "count"}],
            "Orn is 900 feet high.",
        ),
    ],
)
def test_each_form_of_a_phrase(bundled, phrase, expected):
    assert bundled.generate(PEAK, phrases={"elev": phrase}, beam_size=1) == expected


def test_a_phrase_comes_before_the_table_and_learned_wordings(bundled, trained):
    for writer in (bundled, trained):
        text = writer.generate([("Ann Roe", "birthPlace", "Leeds")], phrases={"BIRTH_PLACE": "hails from"})
        assert text == "Ann Roe hails from Leeds."


def test_a_predicate_left_unsaid_is_listed_and_implies_nothing(bundled):
    secret = [("Ann Roe", "deathYear", "1990"), ("Ann Roe", "gender", "female")]
    triples = [("Ann Roe", "occupation", "pilot"), *secret]
    description = bundled.describe(triples, phrases={"deathYear": None, "gender": None})
    assert description.text == "Ann Roe is a pilot." and list(description.omitted) == secret


@pytest.mark.parametrize(
    ("key", "predicate"),
    [
        ("salery", "salary"),
        ("slaary", "hr:Salary"),
        ("salary", "not salery"),
        ("hr:salary", "salary"),
        ("grossannualpay", "gross_annual_pay"),
        ("bonis_2020", "bonus2020"),
    ],
)
def test_a_misspelt_key_does_not_publish_a_predicate(bundled, key, predicate):
    graph = [*PEAK, ("Orn", predicate, "52")]
    with pytest.raises(DataError, match=f'leave "{key}" unsaid, but this graph has "{predicate}"'):
        bundled.generate(graph, phrases={key: None})
    assert bundled.generate(graph, phrases={key: None, predicate: None}) == bundled.generate(PEAK)
    assert bundled.generate(graph, phrases={key: None, predicate: []}) == bundled.generate(graph)


@pytest.mark.parametrize("key", ["password", "phone2", "phone", "rate"])
def test_a_key_that_is_no_typo_of_a_stated_predicate_is_accepted(bundled, key):
    graph = [("Orn", "phone1", "555"), ("Orn", "rate", "52"), ("Orn", "date", "1990")]
    omitted = bundled.describe(graph, phrases={key: None}, beam_size=1).omitted
    assert list(omitted) == [triple for triple in graph if triple[1] == key]


@pytest.mark.parametrize(
    ("phrase", "message"),
    [
        ("{s} is {x} high", r"\{x\} is no slot"),
        ("{s} is {o} or {o}", "one slot"),
        ({"say": "{s} is high"}, "value would go unsaid"),
        ({"say": "rises to", "topik": "place"}, "Did you mean 'topic'"),
        ({"say": "rises to", "single": "yes"}, "`single` cannot be"),
        ("", "is empty"),
    ],
)
def test_a_bad_phrase_names_its_file_and_predicate(bundled, tmp_path, phrase, message):
    (tmp_path / "own.json").write_text(json.dumps({"elev": phrase}))
    with pytest.raises(DataError, match=f"own.json.*elev.*{message}"):
        bundled.generate(PEAK, phrases=tmp_path / "own.json")


def test_wordings_name_their_sources(trained):
    predicates = ["elev", "author", "spouse", "hullMass", "§§", "secret", "spouse"]
    graphs = [[("Orn", predicate, "Vask")] for predicate in predicates]
    rows = trained.wordings(graphs, phrases={"elev": "rises to", "secret": None})
    assert [(row.predicate, row.count, row.source) for row in rows] == [
        ("spouse", 2, "table"),
        ("elev", 1, "phrases"),
        ("author", 1, "learned"),
        ("hullMass", 1, "label"),
        ("§§", 1, "last resort"),
        ("secret", 1, "phrases"),
    ]
    assert trained.wordings(graphs, builtin_wordings=False)[0].source == "label"


@pytest.mark.parametrize("value", ["12900", "1990-01-02", "Orn"])
def test_fields_without_a_kind_of_value_fit_any(value):
    assert " rises to " in gw.generate([("Tal", "elev", value)], phrases={"elev": {"say": ["rises to"]}})


def test_unedited_wordings_passed_back_change_no_text(bundled):
    town = {"type": "town", "country": "Dravonia", "population": "18250", "founded": "1821", "elev": "410"}
    town |= {"mayor": "Maud Ferrant", "twin town": "Orbrook", "hullMass": "12 t", "§§": "x"}
    graphs = [[("Ostrelle", *pair) for pair in list(town.items())[start:]] for start in range(6)]
    phrases = json.loads(json.dumps({row.predicate: row.entries for row in bundled.wordings(graphs)}))
    assert [bundled.generate(graph, phrases=phrases) for graph in graphs] == list(map(bundled.generate, graphs))


@pytest.mark.parametrize(("predicate", "shown"), [("population", "12,900"), ("postcode", "12900"), ("zq", "12900")])
def test_a_template_groups_digits_only_for_a_known_amount(bundled, predicate, shown):
    assert bundled.generate([("Tal", predicate, "12900")], phrases={predicate: "shows"}) == f"Tal shows {shown}."
