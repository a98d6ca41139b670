import random

import pytest

import graphwriter as gw
from graphwriter.codec.augment import with_verb_phrases
from graphwriter.codec.codec import render
from graphwriter.codec.finder import MentionFinder
from graphwriter.codec.mentions import graph_mentions, is_entity
from graphwriter.codec.predicates import label_of
from graphwriter.codec.preprocess import PreprocessedExample
from graphwriter.codec.tokens import Mention, detokenise, tokenise
from graphwriter.config import PRESETS, preset_config
from graphwriter.data.example import Triple

ALPHABET = "aZéßЖ\u0301🙂09.,'’s\"()<>-_|&$%\\     "


def copies(text, *triples):
    tokens = MentionFinder(graph_mentions(gw.Example(triples))).segment(text)
    return [(token.text, token.referent) for token in tokens if isinstance(token, Mention) and is_entity(token)]


@pytest.mark.parametrize("seed", range(5))
def test_any_text_survives_tokenising(seed):
    rng = random.Random(seed)
    for _ in range(300):
        text = " ".join("".join(rng.choices(ALPHABET, k=rng.randint(1, 30))).split())
        assert detokenise(tokenise(text)) == text
        anything = "".join(chr(rng.choice([rng.randrange(32, 0xD800), 32])) for _ in range(20))
        assert "".join(detokenise(tokenise(anything)).split()) == "".join(anything.split())


def test_chinese_goes_by_characters_and_comes_back_without_spaces():
    assert tokenise("《红楼》于1987年播出") == ["《", "红", "楼", "》", "于", "1987", "年", "播", "出"]
    assert detokenise(tokenise("《红楼》于1987年播出")) == "《红楼》于1987年播出"


@pytest.mark.parametrize("seed", range(5))
def test_a_name_placed_in_a_text_is_found(seed):
    rng = random.Random(seed)
    for _ in range(200):
        name = " ".join(("Q" + "".join(rng.choices(ALPHABET, k=rng.randint(0, 12)))).split())
        text = f"we saw {name} today"
        tokens = MentionFinder(graph_mentions(gw.Example(entities=(name,)))).segment(text)
        assert [token.referent for token in tokens if isinstance(token, Mention)] == [name]


@pytest.mark.parametrize(
    ("text", "name", "mention"),
    [
        ("in gyor.", "Győr", "Győr"),
        ("at AFC Harbour.", "A.F.C. Harbour", "A.F.C. Harbour"),
        ("on the 11th of August, 2019.", "2019-08-11", "11th of August 2019"),
        ("on June 1, 2009.", "1 June 2009", "June 1, 2009"),
        ("about 12,500 long.", "12500.0", "12,500"),
        ("it is 83.2 metres.", "83.2 (metres)", "83.2 metres"),
        ("near Mercury.", "Mercury (planet)", "Mercury"),
        ("in Maren today.", "Maren, Norway", "Maren"),
        ("at Hollin Abey School.", "Hollin Abbey School", "Hollin Abbey School"),
        ("a Norwegian ship.", "Norway", None),
        ("it is 15 long.", "1.5", None),
        ("on Kestrel Mark 8.", "Kestrel Mark 9", None),
        ("a concatenation.", "cat", None),
    ],
)
def test_mentions(text, name, mention):
    assert copies(text, ("Z", "p", name)) == ([(mention, name)] if mention else [])


def test_the_longest_name_wins_and_an_ambiguous_short_one_is_not_offered():
    triples = [("New York City", "p", "York"), ("Maren, Norway", "p", "Maren, Sweden")]
    assert copies("New York City, York, Maren", *triples) == [("New York City",) * 2, ("York",) * 2]


@pytest.mark.parametrize("preset", PRESETS)
def test_references_come_back_from_their_ids(few, tiny, preset):
    model, _ = gw.build(few, preset=preset, **tiny)
    for example in few:
        source = model.codec.source(example)
        ids = model.codec.target(source, source.preprocessed.segment(example.references[0]))
        assert model.codec.text(source, ids).lower() == example.references[0].lower()


def test_entities_of_one_type_stay_distinct_and_are_restored():
    triples = [("Ann Lee", "founder", "Bo Chen"), ("Ann Lee", "startDate", "1975-04-04")]
    preprocessed = PreprocessedExample(
        gw.Example(triples, types={"Ann Lee": "person", "Bo Chen": "person"}), preset_config("seq2seq")
    )
    assert (
        " ".join(preprocessed.linearisation[0])
        == "<PERSON 1> , founder , <PERSON 2> ; <PERSON 1> , start date , <DATE 1>"
    )
    tokens = preprocessed.segment("Bo Chen met Ann Lee.")
    assert tokens[:3] == ["<PERSON 2>", "met", "<PERSON 1>"]
    assert render(preprocessed.restore(tokens)) == "Bo Chen met Ann Lee."


def test_permutations_vary_the_linearisation(examples, tiny):
    _, data = gw.build([max(examples, key=lambda example: len(example.triples))], preset="seq2seq", **tiny)
    assert len({tuple(data.batch([0], seed=seed).sequence[0].tolist()) for seed in range(20)}) > 1


def test_a_reference_lends_its_verb_phrases():
    example = gw.Example([("Ann", "birthPlace", "Oslo"), ("Ann", "employer", "Acme")])
    tokens = PreprocessedExample(example, preset_config()).segment("Ann was born in Oslo and works for Acme.")
    assert [triple.predicate for triple in with_verb_phrases(example, tokens).triples] == [
        "was born in",
        "works for",
    ]


@pytest.mark.parametrize(
    ("predicate", "value", "text", "is_verb"),
    [
        ("maidenFlight", "2019", "maiden flight", False),
        ("HAS_SIDE_EFFECT", "x", "side effect", False),
        ("ISBN_number", "x", "ISBN number", False),
        ("inhibits", "x", "inhibits", True),
        ("is_approved_for", "x", "is approved for", True),
        ("isCapitalOf", "x", "is the capital of", True),
        ("memberOf", "x", "is a member of", True),
        ("PART-OF", "x", "is part of", True),
        ("designedBy", "x", "was designed by", True),
        ("locatedIn", "x", "is located in", True),
        ("diedIn", "x", "died in", True),
        ("worksFor", "x", "works for", True),
        ("founded", "1921", "was founded in", True),
        ("founded", "Acme", "founded", True),
        ("wins", "12", "wins", False),
        ("points for", "12", "points for", False),
        ("_", "x", "_", False),
    ],
)
def test_wording(predicate, value, text, is_verb):
    assert label_of(Triple("s", predicate, value)) == (text, is_verb)
