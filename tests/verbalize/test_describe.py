import random
import re
import sys
from functools import cache

import pytest

import graphwriter as gw
from graphwriter.errors import ConfigError, DataError
from graphwriter.verbalize import mentions
from graphwriter.verbalize.describe import proposers
from graphwriter.verbalize.phrasing import Style
from graphwriter.verbalize.sources import Sources


def states_each_once(description, triples):
    stated = [triple for sentence in description.sentences for triple in sentence.triples]
    return sorted(stated) == sorted(set(gw.Example(triples).triples))


def test_one_triple_is_one_sentence(bundled):
    [sentence] = bundled.describe([("Mount Selka", "country", "Sweden")]).sentences
    assert "Mount Selka" in sentence.text and "Sweden" in sentence.text and not sentence.literal


def test_names_are_kept_letter_for_letter(bundled):
    names = ["Żółta Wieża", "Åke Müller", "黄塔", "<unk>", "<text end>", "P | Q -- R & $y_1$"]
    predicates = ["architect", "alternativeName", "creator", "owner", "fullName"]
    text = bundled.generate(
        [(names[0], predicate, name) for predicate, name in zip(predicates, names[1:], strict=True)]
    )
    assert all(name in text for name in names)


def test_a_new_predicate_stands_in_its_own_words_beside_its_value(bundled):
    text = bundled.generate(
        [("Tern 2", "firstDive", "2011"), ("Tern 2", "lastDive", "2020"), ("Tern 2", "hullMass", "9 t")]
    )
    for label, value in (("first dive", "2011"), ("last dive", "2020"), ("hull mass", "9 t")):
        assert re.search(rf"{label} (of Tern 2 is|is|of) {value}", text)
    assert "born" not in text


def test_nothing_is_remembered_about_a_known_subject(bundled):
    assert bundled.generate([("Buzz Aldrin", "birthPlace", "Lima")]) == "Buzz Aldrin was born in Lima."


def test_no_gender_or_unit_is_invented(bundled):
    person = [
        ("Sam Reed", p, o)
        for p, o in (
            ("birthPlace", "Leeds"),
            ("deathPlace", "York"),
            ("almaMater", "Bath College"),
            ("occupation", "pilot"),
            ("nationality", "Wales"),
        )
    ]
    assert not re.search(r"\b(s?he|his|her)\b", bundled.generate(person), re.IGNORECASE)
    assert not re.search("met|feet", bundled.generate([("Reed Airport", "runwayLength", "900")]))


@pytest.mark.parametrize(
    ("predicate", "value", "written"),
    [("mass", "7.5 (kilograms)", "7.5 kilograms"), ("averageSpeed", "9 (metresPerHour)", "9 metres per hour")],
)
def test_a_unit_is_said_once(bundled, predicate, value, written):
    assert bundled.generate([("Rock 9", predicate, value)]).endswith(f" {written}.")


def test_no_currency_is_invented(bundled):
    assert "$" not in bundled.generate([("Acme", "revenue", "400000"), ("Acme", "netIncome", "9000")])


def test_self_reference_and_repeats(bundled):
    assert bundled.generate([("Brill AB", "owner", "Brill AB")]).count("Brill AB") == 2
    assert bundled.generate([("Kelby", "country", "Denmark")] * 2).count("Denmark") == 1


def test_unconnected_facts_get_separate_sentences(bundled):
    triples = [("Elm Priory", "country", "Scotland"), ("Fenn Books", "foundingYear", "1888")]
    assert [sentence.triples for sentence in bundled.describe(triples).sentences] == [(triple,) for triple in triples]


def test_numbers_and_booleans_survive(bundled):
    values = {"staff": 0, "lowPoint": -3.25, "postcode": "00420", "population": "1200.0", "isStaffed": False}
    text = bundled.generate([("Base Rho", predicate, value) for predicate, value in values.items()])
    assert all(re.search(rf" {value}\b", text) for value in ("0", "-3.25", "00420", "1200.0"))
    assert "is not staffed" in text


def test_many_values_become_one_list(bundled):
    values = ["kale", "rye", "dill", "pear", "lime", "mint", "oats", "figs", "sage"]
    [sentence] = bundled.describe([("Moor pie", "ingredient", value) for value in values]).sentences
    assert "kale, rye, dill, pear, lime, mint, oats, figs and sage" in sentence.text


def test_entities_without_triples_and_a_title_alone(bundled, sample, tiny):
    assert bundled.generate({"entities": ["tide tables", "buoys"]}) == "This is about tide tables and buoys."
    with pytest.raises(DataError, match="nothing to describe"):
        bundled.generate({"title": "On tides", "triples": []})
    abstracts = gw.train(sample / "agenda.json", preset="graphwriter", epochs=1, **tiny)
    for graph in ({"title": "On tides", "triples": []}, {"entities": ["tide tables"]}):
        description = abstracts.describe(graph)
        assert description.text and not description.checked


@pytest.mark.parametrize(
    ("date_format", "expected"),
    [("day-first", "4 March 1950"), ("month-first", "March 4, 1950"), ("as-typed", "1950-03-04")],
)
def test_date_formats(bundled, date_format, expected):
    text = bundled.generate([("Ann Roe", "birthDate", "1950-03-04")], date_format=date_format)
    assert text == f"Ann Roe was born on {expected}."


def test_max_facts_keeps_the_most_telling_and_lists_the_rest(bundled):
    dull = [("Kelby", "postalCode", "4410"), ("Kelby", "twinCity", "Orn"), ("Kelby", "twinCity", "Vask")]
    telling = [("Kelby", "type", "town"), ("Kelby", "country", "Denmark")]
    description = bundled.describe(dull + telling, max_facts=2)
    assert description.text == "Kelby is a town in Denmark." and list(description.omitted) == dull
    assert bundled.describe(dull + telling).omitted == ()
    with pytest.raises(ConfigError, match="max_facts"):
        bundled.describe(dull, max_facts=0)


def test_a_list_cut_by_max_facts_does_not_read_as_whole(bundled):
    triples = [("Acme", "widget", "Alfa"), ("Acme", "widget", "Bravo")]
    assert "include Alfa" in bundled.generate(triples, max_facts=1)


def test_a_long_text_has_paragraphs_and_a_short_one_none(bundled):
    triples = [(f"Site {n // 4}", f"gauge {letter}", f"G{n}") for n, letter in enumerate("bcdf" * 6)]
    description = bundled.describe(triples)
    assert "\n\n" in description.text and "\n" not in bundled.generate(triples[:4])
    assert description.text.split() == " ".join(sentence.text for sentence in description.sentences).split()


def test_max_length_shortens_sentences_and_drops_nothing(bundled):
    triples = [("Moor pie", "ingredient", f"herb{n}") for n in range(12)]
    description = bundled.describe(triples, max_length=14)
    assert states_each_once(description, triples)
    assert max(len(sentence.text.split()) for sentence in description.sentences) <= 14


def test_a_seed_repeats_a_sample_and_samples_differ(bundled, few):
    draws = [bundled.generate_many(few, sample=True, temperature=20.0, seed=seed) for seed in (0, 0, 1)]
    assert draws[0] == draws[1] != draws[2]


def test_a_large_graph_is_stated_in_full(bundled):
    rng = random.Random(0)
    predicates = ["location", "supplies", "rating", "partOf"]
    triples = [(f"Site {rng.randrange(n // 6 + 1)}", rng.choice(predicates), f"Site {n + 1}") for n in range(260)]
    assert states_each_once(bundled.describe(triples), triples)
    with pytest.raises(DataError, match="more than the model can read"):
        bundled.generate(triples, raw=True)


@pytest.mark.parametrize("model", ["bundled", "trained"])
@pytest.mark.parametrize("seed", range(3))
def test_the_guarantees_hold_on_random_graphs(request, model, seed):
    rng = random.Random(seed)

    def label():
        ranges = [(0x21, 0x7F), (0xC0, 0x250), (0x400, 0x460), (0x4E00, 0x4F00), (0x1F600, 0x1F640), (0x30, 0x3A)]
        return " ".join(
            "".join(chr(rng.randrange(*rng.choice(ranges))) for _ in range(rng.randint(1, 5)))
            for _ in range(rng.randint(1, 2))
        )

    graphs = []
    for _ in range(12):
        names, predicates = [label() for _ in range(5)], ["country", "birthPlace", "author", "orbits", label()]
        graphs.append(
            [(rng.choice(names), rng.choice(predicates), rng.choice(names)) for _ in range(rng.randint(1, 6))]
        )
    for triples, description in zip(
        graphs, request.getfixturevalue(model).stream(graphs, sample=seed == 2, seed=0), strict=True
    ):
        assert states_each_once(description, triples)
        assert all(name.lower() in description.text.lower() for name in gw.Example(triples).entities)
        given = "".join(part for triple in triples for part in triple)
        assert set(re.findall("[0-9]", description.text)) <= set(given)
        assert all(word in given for word in re.findall(r"(?<=[a-z,] )[A-Z][a-z]+", description.text))


@pytest.mark.parametrize("options", [{}, {"max_facts": 1}, {"sample": True, "seed": 0}], ids=str)
@pytest.mark.parametrize("pointing", [1, 3, 12])
def test_a_text_about_an_entity_opens_with_its_own_facts(bundled, pointing, options):
    own = ("Halvik", "country", "Sweden")
    predicates = ["birthPlace", "deathPlace", "residence"]
    triples = [(f"Ann Roe {n // 3}", predicates[n % 3], "Halvik") for n in range(pointing)]
    [example] = gw.read([*triples, own], entity="halvik")
    assert bundled.describe(example, **options).sentences[0].triples[0] == own


def candidate_texts(triples):
    passages = proposers(gw.Example(triples), Sources({}, {}, is_english=True, builtin=True), Style())
    return [candidate.text for passage in passages for candidate in passage.candidates(24)]


def test_candidates_that_share_their_mentions_are_those_written_afresh(monkeypatch):
    rng = random.Random(0)
    names = ["Ann Roe", "Tom Hale", "Mercury (planet)", "Halvik, Vardonia", "1904-03-01"]
    predicates = ["spouse", "birthPlace", "discoverer", "avoids", "hullMass", "influencedBy"]
    graphs = [[(rng.choice(names[:3]), rng.choice(predicates), rng.choice(names)) for _ in range(7)] for _ in range(15)]
    shared = list(map(candidate_texts, graphs))
    monkeypatch.setattr(mentions, "_filled", mentions._filled.__wrapped__)
    assert list(map(candidate_texts, graphs)) == shared


def test_a_text_does_not_depend_on_the_graphs_written_before_it(bundled):
    rng = random.Random(0)
    names = ["Ann Roe", "Tom Roe", "Halvik, Vardonia", "Vardonia", "Kingdom of Orn", "enzyme", "cell_or_tissue", "1904"]
    predicates = ["spouse", "country", "birthPlace", "instance of", "interacts_with", "director", "deathDate", "team"]
    graphs = [
        [(rng.choice(names[:3]), rng.choice(predicates), rng.choice(names)) for _ in range(rng.randint(1, 9))]
        for _ in range(60)
    ]
    modules = [module for name, module in sys.modules.items() if name.startswith("graphwriter.")]
    caches = {each for module in modules for each in vars(module).values() if isinstance(each, type(cache(len)))}
    # Those without a bound hold the tables, which depend on no graph.
    caches = [each for each in caches if each.cache_info().maxsize]
    assert caches
    for graph, text in zip(graphs, bundled.generate_many(graphs, beam_size=1), strict=True):
        for each in caches:
            each.cache_clear()
        assert bundled.generate(graph, beam_size=1) == text
