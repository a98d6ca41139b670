import pytest

import graphwriter as gw
from graphwriter.data.example import Triple
from graphwriter.faithful.check import accept
from graphwriter.faithful.cohesion import without_repeated_subjects
from graphwriter.faithful.description import Sentence
from graphwriter.faithful.facts import gather_facts, verbatim
from graphwriter.faithful.literal import literal_sentence
from graphwriter.faithful.plan import plan
from graphwriter.faithful.reread import reads_back
from graphwriter.faithful.revise import revise

SHIP = [("Tern 2", "shipwright", "Bo Lin"), ("Tern 2", "keelDepth", "4")]


def read(writer, triples, text):
    codec = writer.model.codec
    group = gather_facts(gw.Example(triples).triples, codec, {})
    source = codec.source(gw.Example([fact.shown for fact in group]), force_copy=True)
    return group, source.preprocessed.segment(text)


def accepted(writer, triples, text):
    group, pieces = read(writer, triples, text)
    sentences = accept(revise(pieces, group), group, writer.model.codec)
    return sentences and " ".join(sentence.text for sentence in sentences)


@pytest.mark.parametrize(
    "text",
    [
        "The shipwright of Tern 2 is Bo Lin and the keel depth is 4.",
        "Tern 2 has a keel depth of 4. Its shipwright is Bo Lin.",
        "Bo Lin is the shipwright of Tern 2, which has a keel depth of 4.",
    ],
)
def test_a_true_text_is_accepted(bundled, text):
    assert accepted(bundled, SHIP, text) == text


@pytest.mark.parametrize(
    "text",
    [
        "The shipwright of Bo Lin is Tern 2 and the keel depth is 4.",
        "The shipwright of Tern 2 is 4 and the keel depth is Bo Lin.",
        "The shipwright of Tern 2 is Bo Lin, which has a keel depth of 4.",
        "The shipwright of Tern 2 is Bo Lin and has a keel depth of 4.",
        "The shipwright of Tern 2 is Bo Lin.",
        "The shipwright of Tern 2 is Bo Lin and the keel depth is 4. The keel depth is 4.",
        "The shipwright of Tern 2 is Bo Lin, of Oslo, and the keel depth is 4.",
        "The shipwright of Tern 2 is Bo Lin, 52, and the keel depth is 4.",
        "The shipwright of Tern 2 is Bo Lin and the keel depth is 4. It is the one.",
    ],
)
def test_a_false_incomplete_or_padded_text_is_refused(bundled, text):
    assert accepted(bundled, SHIP, text) is None


def test_a_verb_cannot_be_added_to_a_clause_about_a_predicate(bundled):
    triples = [*SHIP, ("Tern 2", "country", "Norway")]
    text = "Bo Lin is the shipwright of Tern 2, whose keel depth is 4"
    assert accepted(bundled, triples, f"{text}. Tern 2 is in Norway.")
    assert accepted(bundled, triples, f"{text} and is in Norway.") is None


def test_agreement_is_mended(bundled):
    assert accepted(bundled, [("Tern 2", "apex", "4")], "Tern 2 has a apex of 4.") == "Tern 2 has an apex of 4."
    assert (
        accepted(bundled, SHIP[:1], "The shipwright of the Tern 2 was Bo Lin.") == "The shipwright of Tern 2 is Bo Lin."
    )
    for date, verb in (("2001-05-11", "was on"), ("2999-05-11", "is on")):
        launch = accepted(bundled, [("Tern 2", "sea trial", date)], f"The sea trial of Tern 2 was in {date}.")
        assert launch == f"The sea trial of Tern 2 {verb} {date}."
    founded = accepted(bundled, [("Acme", "foundingDate", "1901")], "Acme was founded 1901.")
    assert founded == "Acme was founded in 1901."
    sails = [("Tern 2", "sail", "jib"), ("Tern 2", "sail", "gaff")]
    assert accepted(bundled, sails, "The sails of Tern 2 is jib and gaff.") == "The sails of Tern 2 are jib and gaff."


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("Ann Roe was born in Leeds. He died in York.", "Ann Roe was born in Leeds and died in York."),
        ("In Leeds, Ann Roe was born. He died in York.", "In Leeds, Ann Roe was born. Ann Roe died in York."),
        ("Ann Roe was born in York and died in Leeds.", None),
        ("York was born in Leeds and died in Ann Roe.", None),
        ("Ann Roe was born in Leeds, which died in York.", None),
    ],
)
def test_pronouns_and_leading_words_must_fit_the_graph(bundled, text, mended):
    triples = [("Ann Roe", "birthPlace", "Leeds"), ("Ann Roe", "deathPlace", "York")]
    assert accepted(bundled, triples, text) == mended


def test_a_word_of_one_category_is_not_a_cue():
    def graphs(category, label_of):
        names = [(f"{category.title()} {n}", f"Land {n}") for n in range(30)]
        return [gw.Example([(s, "area", o)], references=[label_of.format(s, o)], category=category) for s, o in names]

    data = graphs("food", "{} is a dish found in {}.") + graphs("firm", "{} is found in {}.")
    codec = gw.build(data, dim=8, heads=2)[0].codec
    assert [codec.words.entries[index] for index in codec.lexicon.cues["> area"]] == ["found"]


def test_a_name_is_left_out_only_after_a_sentence_about_it_alone():
    def sentence(subject, predicate, value):
        return Sentence(f"The {predicate} of {subject} is {value}.", (Triple(subject, predicate, value),))

    facts = [("Tern 2", "keel", "oak"), ("Tern 2", "mast", "fir"), ("Tern 2", "rig", "gaff"), ("Auk 1", "rig", "lug")]
    assert [each.text for each in without_repeated_subjects([sentence(*fact) for fact in facts])] == [
        "The keel of Tern 2 is oak.",
        "Its mast is fir.",
        "The rig of Tern 2 is gaff.",
        "The rig of Auk 1 is lug.",
    ]
    about_bo = Sentence("Bo Lin is the maker of Tern 2.", (Triple("Tern 2", "maker", "Bo Lin"),))
    assert without_repeated_subjects([about_bo, sentence(*facts[0])])[1].text == "The keel is oak."


def graph(facts):
    return [tuple(fact.split("|")) for fact in facts.split("; ")]


@pytest.mark.parametrize(
    ("facts", "true", "false"),
    [
        ("Pie|dishVariation|Tart", "Tart is a variation of Pie.", "Pie is a variation of Tart."),
        ("Pie|dishVariation|Tart", "Pie has Tart as a variation.", "Pie can be served as a variation of Tart."),
        ("Pie|dishVariation|Tart", "A variation of Pie is Tart.", "A variation on the Tart is Pie."),
        (
            "Ann|inOfficeWhileVicePresident|Bo",
            "Ann was in office while Bo was vice president.",
            "Ann was in office while Bo was president.",
        ),
        (
            "Pie|mainIngredient|Banana; Pie|ingredient|Sugar",
            "The ingredients of Pie are Banana and Sugar.",
            "The main ingredients of Pie are Banana and Sugar.",
        ),
        (
            "Pie|mainIngredient|Banana; Pie|ingredient|Sugar",
            "Banana and Sugar are ingredients of Pie.",
            "Banana and Sugar are main ingredients of Pie.",
        ),
        (
            "Acme|foundingDate|2 May 1901; Acme|location|Peru",
            "Acme was founded on 2 May 1901 and is in Peru.",
            "Acme was founded on 2 May 1901 in Peru.",
        ),
        (
            "Ann|birthPlace|Leeds; Ann|nationality|Peru",
            "Ann was born in Leeds and is from Peru.",
            "Ann was born in Leeds, Peru.",
        ),
        (
            "Ann|birthPlace|Leeds; Ann|deathDate|2 May 1901",
            "Ann was born in Leeds and died on 2 May 1901.",
            "Ann was born in Leeds and died on 2 May 1901 there.",
        ),
        (
            "Ann|birthPlace|Leeds; Ann|deathPlace|York",
            "Ann was born in Leeds and died in York.",
            "Ann was born in Leeds. Ann died in York and was born in that place.",
        ),
        (
            "Tides|editor|Ann; Tides|publisher|Acme; Ann|nationality|Peru",
            "Ann is from Peru and is the editor of Tides, which is published by Acme.",
            "Ann is the editor of Tides, which is published by Acme and is from Peru.",
        ),
        (
            "Peru|leader|Ann; Peru|capital|Lima; Lima|leader|Bo",
            "Ann is the leader of Peru. The capital of Peru is Lima, where Bo is the leader.",
            "The capital of Peru is Lima, where Ann and Bo are leaders.",
        ),
        (
            "Elm Field|3rdRunwaySurfaceType|Gravel",
            "The third runway at Elm Field is made of Gravel.",
            "The runway at Elm Field is made of Gravel.",
        ),
        ("Car|engine|3 (litres)", "Car has a 3 litres engine.", "The engine of Car has a 3 litres."),
    ],
)
def test_a_familiar_fact_keeps_its_own_words_and_direction(bundled, facts, true, false):
    assert accepted(bundled, graph(facts), true) == true
    assert accepted(bundled, graph(facts), false) is None


@pytest.mark.parametrize(
    ("facts", "true", "false"),
    [
        (
            "Ann|birthPlace|Leeds; Ann|deathPlace|York",
            "Ann was born in Leeds and died in York.",
            "Ann was born in York and died in Leeds.",
        ),
        ("Ann|followedBy|Bo", "Ann was followed by Bo.", "Bo was followed by Ann."),
        (
            "Pie|mainIngredient|Banana; Pie|ingredient|Sugar",
            "Pie has Banana as a main ingredient. It contains Sugar.",
            "Pie has Sugar as a main ingredient. It contains Banana.",
        ),
        ("Ann|nationality|Peru", "Ann is a national of Peru.", "Ann was born in Peru."),
        (
            "Ann|birthPlace|Peru; Peru|leader|Bo; Bo|deathPlace|Lima",
            "Ann was born in Peru, where the leader is Bo. Bo died in Lima.",
            "Ann was born in Peru and died in Lima. The leader of Peru is Bo.",
        ),
    ],
)
def test_a_text_must_read_back_as_its_graph(bundled, facts, true, false):
    texts = [read(bundled, graph(facts), text) for text in (true, false)]
    assert reads_back(bundled.model.parser, bundled.model.codec.lexicon, texts) == [True, False]


def test_a_word_that_could_mean_something_else_needs_a_value_like_those_learned(tiny):
    def graphs(category, predicate, label_of):
        values = [(f"{category.title()} {n}", f"{category} style {n}") for n in range(9)]
        return [
            gw.Example([(s, predicate, o)], references=[label_of.format(s, o)], category=category) for s, o in values
        ]

    def is_learned(data, value):
        codec = gw.build(data, epochs=1, **tiny)[0].codec
        return not gather_facts((Triple("Night Tide", "genre", value),), codec, {})[0].is_verbatim

    music = graphs("folk", "genre", "{} performs {}.")
    places = [graph for kind in ("town", "farm", "port", "mine") for graph in graphs(kind, "area", "{} is in {}.")]
    assert is_learned(music + places, "folk") and not is_learned(music + places, "thriller 3")
    assert is_learned(music + places[:9], "thriller 3")


@pytest.mark.parametrize(
    ("predicate", "values", "text"),
    [
        ("keelDepth", ["4"], "The keel depth of S is 4."),
        ("hasSail", ["jib", "gaff"], "The sails of S are jib and gaff."),
        ("isFlagshipOf", ["O"], "S is the flagship of O."),
        ("carries", ["salt"], "S carries salt."),
        ("hasEngine", ["false"], "It is false that S has engine."),
        ("masts", ["3"], "The number of masts of S is 3."),
        ("#", ["3"], 'The "#" value of S is 3.'),
    ],
)
def test_the_last_resort_follows_the_predicates_form(bundled, predicate, values, text):
    fact = verbatim([Triple("S", predicate, value) for value in values], bundled.model.codec)
    assert literal_sentence(fact, is_english=True).text == text


def test_a_plan_introduces_each_subject_before_describing_it(bundled):
    triples = [Triple(f"N{n // 2}", f"link{n % 2}", f"N{n + 1}") for n in range(40)]
    introduced = {"N0"}
    for group in plan(gather_facts((triples[0], *reversed(triples[1:])), bundled.model.codec, {})):
        assert len(group) <= 3 and {fact.shown.subject for fact in group} <= introduced
        introduced |= {fact.shown.object for fact in group}
    assert len(introduced) == 41


def test_a_flag_is_never_left_to_a_learned_wording():
    data = [gw.Example([(f"Inn {n}", "open", "no")], references=[f"Inn {n} is not open."]) for n in range(5)]
    codec = gw.build(data, dim=8, heads=2)[0].codec
    assert [fact.is_verbatim for fact in gather_facts(data[0].triples, codec, {})] == [True]
