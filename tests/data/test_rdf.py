import json
import os
import re
import socket
from pathlib import Path

import pytest
import rdflib

from graphwriter.data.readers import read
from graphwriter.errors import DataError

ENTITY = Path(__file__).parents[2] / "datasets" / "sample" / "entity.ttl"
PREFIXES = """@prefix : <http://example.org/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix wikibase: <http://wikiba.se/ontology#> .
@prefix wd: <http://www.wikidata.org/entity/> . @prefix wdt: <http://www.wikidata.org/prop/direct/> .
@prefix p: <http://www.wikidata.org/prop/> . @prefix psv: <http://www.wikidata.org/prop/statement/value/> .
"""


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    def refuse(*arguments):
        pytest.fail("reading used the network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)


@pytest.fixture
def facts(tmp_path):
    def read_facts(text, name="a.ttl", **options):
        (tmp_path / name).write_text(PREFIXES + text if name == "a.ttl" else text, "utf-8")
        [example] = read(tmp_path / name, **options)
        return [" | ".join(triple) for triple in example.triples]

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
def test_named_graphs_are_read(facts, name, text):
    assert facts(text, name) == ["Ann | likes | Bo"]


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
    ("literal", "text"),
    [
        ('"1996"^^xsd:gYear', "1996"),
        ('"1996-02"^^xsd:gYearMonth', "February 1996"),
        ('"2001-05-11T00:00:00Z"^^xsd:dateTime', "11 May 2001"),
        ('"2001-05-11T09:30:00Z"^^xsd:dateTime', "11 May 2001, 09:30 UTC"),
        ('"-0044-03-15"^^xsd:date', "-0044-03-15"),
        ('"PT1H30M"^^xsd:duration', "1 hour 30 minutes"),
        ('"2.5"^^:squareMetre', "2.5 (square metre)"),
        ('"007"', "007"),
        ("false", "false"),
        ("<mailto:ann@example.org>", "ann@example.org"),
    ],
)
def test_values(facts, literal, text, caplog):
    assert facts(f":Ann :value {literal} .") == [f"Ann | value | {text}"]
    assert not caplog.text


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


def test_wikidata_keeps_precision_and_units_and_drops_statement_nodes(facts):
    text = """<https://www.wikidata.org/wiki/Special:EntityData/Q1> <http://schema.org/about> wd:Q1 .
    wd:Q1 rdfs:label "Ann"@en ; wdt:P31 wd:Q2 ; wdt:P19 wd:Q3 ; wdt:P9001 "x1" ; wdt:P9002 "tea" ;
        wdt:P569 "1979-01-01T00:00:00Z"^^xsd:dateTime ; p:P569 :s1 ; wdt:P2048 +1.7 ; p:P2048 :s2 .
    :s1 psv:P569 [ wikibase:timeValue "1979-01-01T00:00:00Z"^^xsd:dateTime ; wikibase:timePrecision 9 ] .
    :s2 psv:P2048 [ wikibase:quantityAmount +1.7 ; wikibase:quantityUnit wd:Q11573 ] .
    wd:Q2 rdfs:label "astronaut"@en ; <http://schema.org/description> "a job"@en .
    wd:P9001 rdfs:label "shop ID"@en ; wikibase:propertyType wikibase:ExternalId .
    wd:P9002 rdfs:label "favourite drink"@en ."""
    assert facts(text) == [
        "Ann | is an | astronaut",
        "Ann | favourite drink | tea",
        "Ann | birth date | 1979",
        "Ann | height | 1.7 m",
    ]


@pytest.mark.parametrize("context", ["https://schema.org", ["http://schema.org/"], {"@import": "https://schema.org"}])
def test_the_schema_org_context_is_built_in(facts, context):
    book = {"@context": context, "@type": "Book", "name": "Tin", "numberOfPages": 90}
    assert facts(json.dumps(book), "a.jsonld") == ["Tin | is a | book", "Tin | number of pages | 90"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.jsonld", '{"a": {"@context": {"b": {"@context": "other.jsonld"}}}}', "fetches nothing"),
        ("a.rdf", '<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>', "not expanded"),
        ("a.ttl", ":a :b", "not valid turtle"),
        ("a.ttl", "wd:Q1 wdt:P19 wd:Q2 .", "nothing to describe.*--labels"),
        pytest.param("a.ttl", ":a :b " + "[ :c " * 2000, "nested", id="deep"),
    ],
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
