import json
import os
import random
import re
import socket
from pathlib import Path

import pytest
import rdflib

from graphwriter.data.objects import as_example
from graphwriter.data.readers import formats, read
from graphwriter.data.readers.base import ReadOptions, open_source
from graphwriter.data.typed import Alternatives, Date, Flag, Period, Quantity, Series, Verbatim
from graphwriter.errors import DataError

ENTITY = Path(__file__).parents[2] / "datasets" / "sample" / "entity.ttl"
PREFIXES = """@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix schema: <http://schema.org/> .
@prefix dbr: <http://dbpedia.org/resource/> .
"""
XML = """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://example.org/">
<rdf:Description rdf:about="http://example.org/Mira">{}</rdf:Description></rdf:RDF>"""


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*arguments):
        pytest.fail("reading used the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)


def lines(example):
    return [" | ".join(triple) for triple in example.triples]


@pytest.fixture
def examples(tmp_path):
    def read_examples(text, name="a.ttl", per_entity=False, **options):
        (tmp_path / name).write_text(PREFIXES + text if name == "a.ttl" else text, "utf-8")
        if not per_entity:
            return read(tmp_path / name, **options)
        with open_source(tmp_path / name, ReadOptions(per_entity=True, **options)) as source:
            return list(formats["turtle"].read(source))

    return read_examples


@pytest.fixture
def facts(examples):
    def read_facts(*arguments, **options):
        [example] = examples(*arguments, **options)
        return lines(example)

    return read_facts


def test_the_sample_reads_as_prose_and_accounts_for_the_rest(facts, caplog):
    assert facts(ENTITY.read_text("utf-8")) == [
        "Maud Ferrant | is a | person",
        "Maud Ferrant | birth date | 9 April 1968",
        "Maud Ferrant | birth place | Ostrelle",
        "Maud Ferrant | occupation | geologist",
        "Maud Ferrant | employer | Larkspur Ceramics",
        "Ostrelle | country | Dravonia",
        "the address of Maud Ferrant | street address | 4 Kiln Lane",
        "the address of Maud Ferrant | postal code | 0071",
    ]
    assert re.search("left out 4 of 15.*--language.*--labels.*--keep-all", caplog.text)


@pytest.mark.parametrize(("syntax", "name"), [("nt", "a.nt"), ("xml", "a.xml"), ("json-ld", "a.json")])
def test_every_syntax_gives_the_same_facts(facts, syntax, name):
    text = rdflib.Graph().parse(ENTITY).serialize(format=syntax)
    assert set(facts(text, name)) == set(facts(ENTITY.read_text("utf-8")))


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.nq", "<urn:Ann> <urn:likes> <urn:Bo> <urn:g> .\n"), ("a.trig", PREFIXES + ":g { :Ann :likes :Bo }")],
)
def test_a_single_named_graph_is_the_graph(facts, name, text):
    assert facts(text, name) == ["Ann | likes | Bo"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
def test_several_graphs_stay_apart_and_share_their_labels(examples, caplog):
    text = ':m1 rdfs:label "Maud" ; :birthPlace :Paris . :retracted { :m1 :birthPlace :Lyon } :other { :Bo :age 3 }'
    found = examples(PREFIXES + text, "a.trig", entity="Maud")
    assert [(example.id, lines(example)) for example in found] == [
        (None, ["Maud | birth place | Paris"]),
        ("retracted", ["Maud | birth place | Lyon"]),
    ]
    assert "holds 3 graphs" in caplog.text
    with pytest.raises(DataError, match="several graphs"):
        as_example(rdflib.Dataset().parse(data=PREFIXES + text, format="trig"))


def test_json_ld_documents_that_only_list_their_nodes_are_one_graph(facts):
    pages = [{"@context": "https://schema.org", "@graph": [{"name": name, "age": 3}]} for name in ("Ann", "Bo")]
    assert facts(json.dumps(pages), "a.jsonld") == ["Ann | age | 3", "Bo | age | 3"]


def test_namesakes_stay_apart_unless_they_are_the_same(examples):
    [example] = examples(""":fr rdfs:label "Paris" ; :country :France ; :river :Seine ; :mayor [ :age 60 ] .
        :tx rdfs:label "Paris" ; :country :USA ; :mayor [ :age 40 ] .
        :fr2 rdfs:label "Paris" ; owl:sameAs :fr ; :nickname "Paname" .""")
    assert set(lines(example)) == {
        "Paris | country | France",
        "Paris | river | Seine",
        "Paris | nickname | Paname",
        "the mayor of Paris | age | 60",
        "Paris (2) | country | USA",
        "the mayor of Paris (2) | age | 40",
    }
    assert example.names == {"Paris": "Paris", "Paris (2)": "Paris", "the mayor of Paris (2)": "the mayor of Paris"}


def test_blank_nodes_of_one_name_are_one_only_if_the_same_is_said_of_them(facts):
    text = """:Film :director [ rdfs:label "Kim" ] ; :actor [ rdfs:label "Kim" ] ;
        :review [ rdfs:label "Good" ; :stars 4 ], [ rdfs:label "Good" ; :stars 5 ] ."""
    assert {"Film | actor | Kim", "Good | stars | 4", "Good (2) | stars | 5"} <= set(facts(text))


def test_each_node_has_one_key_of_its_own(examples):
    generator = random.Random(0)
    for _ in range(20):
        labels = generator.choices(["Ash", "Ash (2)", "Ash (3)", "Elm"], k=8)
        [example] = examples("".join(f':n{n} rdfs:label "{label}" ; :rank {n} .' for n, label in enumerate(labels)))
        assert len({key for key, _, _ in example.triples}) == len(labels)
        assert {int(n): example.names.get(key, key) for key, _, n in example.triples} == dict(enumerate(labels))


def test_language_keep_all_and_labels(facts, tmp_path):
    text = ENTITY.read_text("utf-8")
    assert "Мод Ферран | occupation | геолог" in facts(text, language="ru")
    assert "Maud Ferrant | same as | http://example.com/people/5521" in facts(text, keep_all=True)
    (tmp_path / "names.tsv").write_text("ex:p9042\tIvo, Jr.\n")
    (tmp_path / "names.json").write_text('{"p9042": "Ivo, Jr."}')
    for labels in ({"http://example.org/p9042": "Ivo, Jr."}, tmp_path / "names.tsv", tmp_path / "names.json"):
        assert "Maud Ferrant | knows | Ivo, Jr." in facts(text, labels=labels)


@pytest.mark.parametrize("entity", ["Ostrelle", "ostrelle", "ex:Ostrelle", "<http://example.org/Ostrelle>"])
def test_choosing_the_entity(facts, entity):
    assert facts(ENTITY.read_text("utf-8"), entity=entity) == [
        "Ostrelle | country | Dravonia",
        "Maud Ferrant | birth place | Ostrelle",
    ]


def test_an_unknown_or_ambiguous_entity(facts):
    with pytest.raises(DataError, match="Did you mean 'Anna'"):
        facts(":Anna :likes :Bo .", entity="Ana")
    with pytest.raises(DataError, match="could be any of"):
        facts(':x rdfs:label "Bo" . :y rdfs:label "Bo" .', entity="Bo")


@pytest.mark.parametrize(
    ("term", "text", "typed"),
    [
        ('"1996"^^xsd:gYear', "1996", Date(1996, precision="year")),
        ('"1996-02"^^xsd:gYearMonth', "February 1996", Date(1996, 2, precision="month")),
        ('"2001-05-11T00:00:00Z"^^xsd:dateTime', "11 May 2001", Date(2001, 5, 11)),
        ('"2001-05-11T09:30:00Z"^^xsd:dateTime', "11 May 2001, 09:30 UTC", None),
        ('"-0044-03-15"^^xsd:date', "-0044-03-15", Verbatim()),
        ('"2001-02-30"^^xsd:date', "2001-02-30", Verbatim()),
        ('"P0Y0M0DT1H30M0S"^^xsd:duration', "1 hour 30 minutes", None),
        ('"2.5"^^:squareMetre', "2.5 (square metre)", Quantity("2.5", "square metre")),
        ('"20"^^schema:Number', "20", None),
        ('"007"', "007", None),
        ("+007", "7", None),
        ("1.5E3", "1500.0", None),
        ("false", "false", Flag(False)),
        ('" true\\n"^^xsd:boolean', "true", Flag(True)),
        ('"1"^^xsd:boolean', "true", Flag(True)),
        ('"<p>Unit 1</p><p>23 High St</p>"^^rdf:HTML', "Unit 1, 23 High St", None),
        ('"10<sup>6</sup> m, 1<sup>st</sup><br/>$<del>9</del><b>5</b>"^^rdf:HTML', "10⁶ m, 1st, $5", None),
        ("<mailto:ann@example.org>", "ann@example.org", None),
        ('[ rdfs:label "Yes" ]', "Yes", Verbatim()),
        ("[ a rdf:Alt ; rdf:_1 :Paris ; rdf:_2 :Lyon ]", "Paris or Lyon", Alternatives(("Paris", "Lyon"))),
        ("( 48.2 48.2 )", "48.2, 48.2", Series(("48.2", "48.2"))),
        ("( :Oslo :Bergen :Oslo )", "Oslo, Bergen, Oslo", Series(("Oslo", "Bergen", "Oslo"))),
        ("[ rdf:_10 3 ; rdf:_2 1 ; rdf:_1 2 ]", "2, 1, 3", Series(("2", "1", "3"))),
        ("( (1 2) (3 4) )", "(1, 2); (3, 4)", Series(("(1, 2)", "(3, 4)"))),
        ('[ a schema:QuantitativeValue ; schema:value 5 ; schema:unitCode "FOT" ]', "5 feet", Quantity("5", "foot")),
        ('[ a schema:PropertyValue ; schema:name "egg" ; schema:value 2 ]', "egg (2)", None),
    ],
)
def test_values(examples, term, text, typed, caplog):
    [example] = examples(f":Ann :value {term} .")
    assert lines(example) == [f"Ann | value | {text}"]
    assert example.values.get(example.triples[0]) == typed
    assert not caplog.text


def test_a_datatype_is_a_unit_only_if_it_is_known_or_named_as_one(facts, caplog):
    text = ':Atlas :edition "1984"^^:Year ; :depth "3"^^:u7 .'
    assert facts(text, labels={"u7": "fathom"}) == ["Atlas | edition | 1984", "Atlas | depth | 3 (fathom)"]
    assert "1 of its numbers may have a unit" in caplog.text


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (":Mira :children () .", "1 with a list that is empty"),
        (":Mira :children _:l . _:l rdf:first :Bo ; rdf:rest _:l .", "1 with a list"),
        (":Mira :home [ a rdf:Alt ; rdf:_1 :Paris ; rdf:_2 :q90 ] .", "1 with a bare identifier"),
        (":Mira :home [ a rdf:Alt ; rdf:_1 :Paris ; rdf:_2 [ :city :Lyon ] ] .", "2 with a bare identifier"),
        ("<< :Mira :birthPlace :Lyon >> :source :Gossip .", "1 about other statements"),
        (":Mira a [ owl:complementOf :Pilot ] .", "1 of OWL"),
        (":Mira a [ owl:onProperty [ owl:inverseOf :eats ] ; owl:someValuesFrom :Lion ] .", "1 of OWL"),
        (":Mira a [ owl:unionOf ( :Cat [ owl:onProperty :eats ; owl:hasValue :Tom ] ) ] .", "1 of OWL"),
        (":Mira a [ owl:onProperty :age ; owl:someValuesFrom [ owl:onDatatype xsd:integer ; "
         "owl:withRestrictions ( [ xsd:minInclusive 18 ] ) ] ] .", "1 of OWL"),
    ],
)  # fmt: skip
def test_what_cannot_be_said_is_left_out_whole_and_counted(facts, caplog, text, reason):
    assert facts(":Mira :birthPlace :Oslo . " + text) == ["Mira | birth place | Oslo"]
    assert f"statements: {reason}" in caplog.text and ";" not in caplog.text


def test_an_annotation_gives_a_period(examples):
    [example] = examples(':Ann :worksFor :Acme {| :since 1990 ; :endDate "2001-02-03"^^xsd:date |} .')
    assert example.periods == {("Ann", "works for", "Acme"): (Period(Date(1990, precision="year"), Date(2001, 2, 3)),)}


@pytest.mark.parametrize(
    ("restriction", "fact"),
    [
        ("owl:allValuesFrom :Plant", "eats only | plant"),
        ("owl:someValuesFrom [ owl:unionOf ( :Leaf :TreeBark ) ]", "eats some | leaf or tree bark"),
        ("owl:hasValue :Kew_Oak", "eats | Kew Oak"),
        ("owl:minQualifiedCardinality 3 ; owl:onClass :Leaf", "eats at least 3 | leaf"),
        ("owl:maxCardinality 1", "eats at most 1 | food"),
        ("owl:cardinality 1", "eats exactly 1 | food"),
    ],
)
@pytest.mark.parametrize(
    "axiom", ["rdfs:subClassOf :Animal, {}", "owl:equivalentClass [ owl:intersectionOf ( :Animal {} ) ]"]
)
def test_restrictions(facts, axiom, restriction, fact):
    axiom = axiom.format(f"[ a owl:Restriction ; owl:onProperty :eats ; {restriction} ]")
    text = f":Herbivore a owl:Class ; {axiom} . :eats a owl:ObjectProperty ; rdfs:range :Food ."
    assert facts(text) == ["herbivore | is a kind of | animal", f"herbivore | {fact}"]


def test_a_negative_assertion(facts):
    text = "[] owl:sourceIndividual :Bill ; owl:assertionProperty :knows ; owl:targetIndividual :Mary ."
    assert facts(text) == ["Bill | not knows | Mary"]


def test_a_helper_node_is_named_by_its_role_and_never_by_its_id(facts, caplog):
    text = """dbr:Mira :termPeriod dbr:Mira__1, dbr:Mira__2 ; :boss :p1 .
        dbr:Mira__1 :office "Mayor" . :p1 :hired dbr:Mira ."""
    assert facts(text) == ["the term period of Mira | office | Mayor"]
    assert "4 with a bare identifier" in caplog.text


def test_one_example_for_each_entity(examples):
    text = """:fr rdfs:label "Paris" ; :twin :tx ; :address _:a . :tx rdfs:label "Paris" ; :address _:a .
        _:a :zip "007" . :only rdfs:label "Named" . [] a :Offer ; :price 3 ."""
    assert [(example.id, lines(example)) for example in examples(text, per_entity=True)] == [
        ("Paris", ["Paris | twin | Paris (2)", "the address of Paris | zip | 007"]),
        ("Paris", ["the address of Paris | zip | 007"]),
        ("the offer", ["the offer | price | 3"]),
    ]
    assert [example.id for example in examples(text, per_entity=True, entity="tx")] == ["Paris"]


def test_the_examples_by_entity_divide_the_whole_graph(examples):
    generator = random.Random(0)
    nodes = [f":Works_{letter}" for letter in "ABCDEFGH"]
    text = "".join(f"{generator.choice(nodes)} :supplies {generator.choice(nodes)} ." for _ in range(40))
    [whole], parts = examples(text), examples(text, per_entity=True)
    assert sorted(triple for part in parts for triple in part.triples) == sorted(whole.triples)
    assert all(triple.subject == part.id for part in parts for triple in part.triples)


def test_a_large_blank_node_is_not_repeated_for_each_entity(examples):
    text = "".join(f":Works_{n} :rank {n} ; :catalogue _:all . _:all :page {n} ." for n in range(200))
    assert sum(len(example.triples) for example in examples(text, per_entity=True)) == 400


def test_blank_nodes_get_distinct_names_and_lists_their_members(facts):
    text = ':Ann :address [ :city "A" ], [ :city "B" ] ; :knows [ a :Pilot ; :age 3 ] ; :pet ( :Rex :Tom ) .'
    assert set(facts(text)) == {
        "the address of Ann | city | A",
        "address 2 of Ann | city | B",
        "Ann | knows | an unnamed pilot",
        "an unnamed pilot | age | 3",
        "Ann | pet | Rex",
        "Ann | pet | Tom",
    }


def test_a_long_cycle_of_blank_nodes_keeps_its_nodes_apart(facts):
    chain = "".join(f"_:n{n} :next _:n{(n + 1) % 2000} ; :rank {n} .\n" for n in range(2000))
    assert len({fact.split(" | ")[0] for fact in facts(chain) if "| rank |" in fact}) == 2000


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.nt", "<http://example.org/Mira><http://example.org/birthPlace><http://example.org/Oslo>."),
        ("a.nt", '\ufeff<http://example.org/Mira> <http://example.org/birthPlace> "Oslo" .\r\n'),
        ("a.owl", PREFIXES + ":Mira :birthPlace :Oslo ."),
        ("a.owl", '<!DOCTYPE a [<!-- <!ENTITY e "no"> --><!ENTITY h "http:"><!ENTITY e "&h;//example.org/">]>'
         + XML.format('<e:birthPlace rdf:resource="&e;Oslo"/>')),
        ("a.jsonld", '{"@id": "Mira", "birth place": "Oslo"}'),
    ],
)  # fmt: skip
def test_files_as_they_are_saved(facts, name, text):
    assert facts(text, name) == ["Mira | birth place | Oslo"]


def test_a_literal_too_long_to_parse_is_counted(facts, caplog):
    text = f'<urn:Ann> <urn:motto> "{"x" * 17_000_000}"@en .\n<urn:Ann> <urn:likes> <urn:Bo> .'
    assert facts(text, "a.nt") == ["Ann | likes | Bo"]
    assert "1 with a value over the limit" in caplog.text


def test_a_relative_link_is_a_bare_identifier(facts):
    text = ':Tin :pages 90 ; :author "/people/5.html" .'
    assert facts(text) == ["Tin | pages | 90"]
    assert facts(text, keep_all=True) == ["Tin | pages | 90", "Tin | author | /people/5.html"]


def test_schema_org_durations(facts):
    assert facts(':Cake schema:cookTime "PT1H" ; schema:sku "P1D" .') == [
        "Cake | cook time | 1 hour",
        "Cake | sku | P1D",
    ]


@pytest.mark.parametrize("context", ["https://schema.org", ["http://schema.org/"], {"@import": "https://schema.org"}])
def test_the_schema_org_context_is_built_in(facts, context):
    book = {"@context": context, "@type": "Book", "name": "Tin", "numberOfPages": 90}
    assert facts(json.dumps(book), "a.jsonld") == ["Tin | is a | book", "Tin | number of pages | 90"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonld", '{"a": {"@context": {"b": {"@context": "other.jsonld"}}}}', "fetches nothing"),
        ("a.rdf", '<!DOCTYPE a [<!ENTITY e SYSTEM "other.txt">]>' + XML.format("<e:a>&e;</e:a>"), "not expanded"),
        ("a.rdf", f'<!DOCTYPE a [<!ENTITY a "{"x" * 50}"><!ENTITY b "{"&a;" * 50}">]>' + XML, "limit of 2,000"),
        ("a.rdf", f'<!DOCTYPE a [<!ENTITY a "{"x" * 999}">]>' + XML.format("&a;" * 2000), "20 times its size"),
        ("a.rdf", XML.format("<e:a>b</e:a>")[:-10], "not valid XML"),
        ("a.rdf", XML.format("<e:a><e:B>" * 40 + "</e:B></e:a>" * 40), "nested"),
        ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML is not supported"),
        ("a.owl", "Prefix(:=<http://example.org/>)", "functional"),
        ("a.ttl", ":a :b", "not valid turtle.*line 5"),
        ("a.ttl", ":q1 :likes :q2 .", "nothing to describe.*--labels"),
        ("a.ttl", ":a :b " + "<<( :a :b " * 70 + ":c" + " )>>" * 70 + ".", "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_rdf(facts, name, text, message):
    with pytest.raises(DataError, match=message):
        facts(text, name)


@pytest.mark.skipif("GRAPHWRITER_DATA" not in os.environ, reason="needs the corpora")
def test_real_files_have_no_bare_identifiers():
    files = sorted(Path(os.environ["GRAPHWRITER_DATA"]).glob("rdf/*"))
    if not files:
        pytest.skip("needs the RDF files")
    for file in files:
        [example] = read(file)
        assert len(example.triples) >= 4
        assert not re.search(r"\b[PQ]\d+\b|_:|__\d|dbpedia\.org", str(example.triples))


@pytest.mark.skipif("GRAPHWRITER_DATA" not in os.environ, reason="needs the corpora")
def test_a_real_ontology_reads_as_it_does_through_rdflib():
    path = Path(os.environ["GRAPHWRITER_DATA"]) / "graphs" / "pizza.owl"
    if not path.exists():
        pytest.skip("needs the ontology")
    [example] = read(path)
    assert set(example.triples) == set(as_example(rdflib.Graph().parse(path, format="xml")).triples)
    assert ("interesting pizza", "has topping at least 3", "pizza topping") in example.triples


def test_a_text_about_a_node_opens_with_its_own_statements(tmp_path, bundled):
    path = tmp_path / "town.ttl"
    path.write_text("@prefix : <http://example.org/> . :Ann_Roe :birthPlace :Halvik . :Halvik :country :Sweden .")
    [example] = read(path, entity="Halvik")
    assert bundled.generate(example).startswith("Halvik")
