import datetime
import json

import pytest

from graphwriter.data.readers import read
from graphwriter.data.readers.rdf.dates import julian_from_gregorian
from graphwriter.data.typed import Date, Period, Quantity, Verbatim
from graphwriter.errors import DataError

ENTITY, PROPERTY = "http://www.wikidata.org/entity/", "http://www.wikidata.org/prop/"
PREFIXES = f"""@prefix wd: <{ENTITY}> . @prefix wdt: <{PROPERTY}direct/> . @prefix p: <{PROPERTY}> .
@prefix ps: <{PROPERTY}statement/> . @prefix psv: <{PROPERTY}statement/value/> . @prefix pq: <{PROPERTY}qualifier/> .
@prefix pqv: <{PROPERTY}qualifier/value/> . @prefix wdno: <{PROPERTY}novalue/> .
@prefix wikibase: <http://wikiba.se/ontology#> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <http://schema.org/> .
wd:Q1 rdfs:label "Maud"@en . wd:Q2 rdfs:label "Ivo"@en . wd:Q3 rdfs:label "Tom"@en .
"""
GREGORIAN, JULIAN = "Q1985727", "Q1985786"


# A value is its snak in JSON, its plain form in RDF, and the fields of its value node.
def snak(value):
    return {"snaktype": "value", "datavalue": {"value": value}}


def item(number):
    return snak({"entity-type": "item", "numeric-id": number, "id": f"Q{number}"}), f"wd:Q{number}", None


def time(day, precision, calendar=GREGORIAN, in_rdf=None):
    plain = f'"{in_rdf or day[0] + day[1:].replace("-00", "-01")}T00:00:00Z"^^xsd:dateTime'
    fields = (
        f"wikibase:timeValue {plain} ; wikibase:timePrecision {precision} ; wikibase:timeCalendarModel wd:{calendar}"
    )
    signed = day if day.startswith("-") else f"+{day}"
    return (
        snak({"time": f"{signed}T00:00:00Z", "precision": precision, "calendarmodel": ENTITY + calendar}),
        plain,
        fields,
    )


def amount(number, unit):
    fields = f"wikibase:quantityAmount {number} ; wikibase:quantityUnit wd:{unit}"
    return snak({"amount": number, "unit": "1" if unit == "Q199" else ENTITY + unit}), number, fields


def year(number):
    return time(f"{number}-00-00", 9)


def in_year(number):
    return Date(number, precision="year")


UNKNOWN, NONE = ({"snaktype": "somevalue"}, "[]", None), ({"snaktype": "novalue"}, None, None)


def claim(key, value, rank="normal", **qualifiers):
    return key, value, rank, qualifiers


def entity(id_, label, claims=()):
    by_property = {}
    for key, value, rank, qualifiers in claims:
        snaks = {name: [qualifier[0]] for name, qualifier in qualifiers.items()}
        by_property.setdefault(key, []).append({"mainsnak": value[0], "rank": rank, "qualifiers": snaks})
    return {"type": "item", "id": id_, "labels": {"en": {"language": "en", "value": label}}, "claims": by_property}


def turtle(claims):
    def pairs(prefix, key, value):
        _, plain, fields = value
        return (f"{prefix}:{key} {plain} ;" if plain else f"a wdno:{key} ;") + bool(
            fields
        ) * f"{prefix}v:{key} [ {fields} ] ;"

    text = PREFIXES
    for key, value, rank, qualifiers in claims:
        is_best = rank == ("preferred" if (key, "preferred") in [each[:3:2] for each in claims] else "normal")
        parts = pairs("ps", key, value) + "".join(pairs("pq", *qualifier) for qualifier in qualifiers.items())
        text += (
            f"wd:Q1 p:{key} [ {parts} wikibase:rank wikibase:{rank.title()}Rank {'; a wikibase:BestRank' * is_best} ] ."
        )
        text += f"wd:Q1 wdt:{key} {value[1]} .\n" if is_best and value[1] else "\n"
    return text


@pytest.fixture
def examples(tmp_path):
    def read_examples(text, name="a.json", **options):
        (tmp_path / name).write_text(text, "utf-8")
        return read(tmp_path / name, **options)

    return read_examples


@pytest.fixture(params=["json", "rdf"])
def described(request, examples):
    """The example for these claims of Maud's, in each of Wikidata's forms."""

    def describe(*claims, **options):
        entities = {"Q1": entity("Q1", "Maud", claims), "Q2": entity("Q2", "Ivo"), "Q3": entity("Q3", "Tom")}
        text, name = (
            (turtle(claims), "a.ttl") if request.param == "rdf" else (json.dumps({"entities": entities}), "a.json")
        )
        [example] = examples(text, name, **options)
        return example

    return describe


@pytest.mark.parametrize(
    ("value", "text", "typed"),
    [
        (time("1968-04-09", 11), "9 April 1968", Date(1968, 4, 9)),
        (time("1968-01-01", 11), "1 January 1968", Date(1968, 1, 1)),
        (time("1968-04-00", 10), "April 1968", Date(1968, 4, precision="month")),
        (time("1968-04-09", 9), "1968", in_year(1968)),
        (time("1968-00-00", 8), "1960s", Date(1968, precision="decade")),
        (time("1901-00-00", 7), "20th century", Date(1901, precision="century")),
        (time("2000-00-00", 7), "20th century", Date(2000, precision="century")),
        (time("1200-00-00", 7), "12th century", Date(1200, precision="century")),
        (time("-0428-00-00", 9, JULIAN, "-0427-01-01"), "428 BC", in_year(-428)),
        (time("-0001-00-00", 9, JULIAN, "0000-01-01"), "1 BC", in_year(-1)),
        (time("-0500-00-00", 7, JULIAN), "5th century BC", Date(-500, precision="century")),
        (time("-3000-00-00", 6, JULIAN), "3rd millennium BC", Date(-3000, precision="millennium")),
        (time("-0044-03-15", 11, JULIAN, "-0043-03-13"), "15 March 44 BC", Date(-44, 3, 15)),
        (time("1492-10-12", 11, JULIAN, "1492-10-21"), "12 October 1492", Date(1492, 10, 12)),
        (time("1616-04-23", 11, JULIAN, "1616-05-03"), "23 April 1616 (Julian calendar)",
         Date(1616, 4, 23, "day", "Julian")),
        (amount("+172", "Q174728"), "172 cm", Quantity("172", "cm")),
        (amount("+1454", "Q3710"), "1454 feet", Quantity("1454", "foot")),
        (amount("+1968", "Q199"), "1968", Quantity("1968")),
        ((snak("1968"), '"1968"', None), "1968", Verbatim()),
    ],
)  # fmt: skip
def test_values(described, value, text, typed):
    assert described(claim("P9999", value), labels={"P9999": "value"}).values == {("Maud", "value", text): typed}


def test_only_the_best_claims_count(described, caplog):
    example = described(
        claim("P569", year(1968)),
        claim("P569", time("1968-01-01", 11), "deprecated"),
        claim("P26", item(2)),
        claim("P26", item(3), "preferred"),
        claim("P40", item(2)),
        claim("P40", NONE, "preferred"),
        claim("P22", item(2), "deprecated"),
    )
    assert example.triples == (("Maud", "birth date", "1968"), ("Maud", "spouse", "Tom"))
    assert "4 deprecated, or outranked by a preferred one; 1 with no value" in caplog.text


@pytest.mark.parametrize(
    ("qualifiers", "periods"),
    [
        ([{"P580": year(1990), "P582": time("1995-01-01", 11)}], [Period(in_year(1990), Date(1995, 1, 1))]),
        ([{"P580": year(1990), "P582": NONE}], [Period(in_year(1990))]),
        ([{"P582": UNKNOWN}], [Period(has_ended=True)]),
        ([{"P1534": item(9)}], [Period(has_ended=True)]),
        ([{"P585": year(1990)}], [Period(in_year(1990), in_year(1990))]),
        ([{"P582": year(1990)}, {"P580": year(1999)}], [Period(end=in_year(1990)), Period(in_year(1999))]),
        ([{"P582": year(1990)}, {"P2842": item(9)}], []),
    ],
)
def test_periods(described, qualifiers, periods):
    example = described(*(claim("P26", item(2), **each) for each in qualifiers))
    assert example.triples == (("Maud", "spouse", "Ivo"),)
    assert list(example.periods.get(example.triples[0], ())) == periods


@pytest.mark.parametrize(
    ("unsaid", "reason"),
    [
        (claim("P569", year(1968), P1480=item(5727902)), "with a qualifier"),
        (claim("P2048", amount("+2", "Q11573"), P518=item(3)), "with a qualifier"),
        (claim("P40", item(3), P99999=item(3)), "with a qualifier"),
        (claim("P570", UNKNOWN), "with no value"),
        (claim("P571", time("-13798000000-00-00", 3)), "with no value"),
        (claim("P40", item(99)), "with a bare identifier"),
        (claim("P99999", item(3)), "with a bare identifier"),
        (claim("P2048", amount("+2", "Q99")), "with a bare identifier"),
        (claim("P910", item(3)), "of bookkeeping"),
    ],
)
def test_what_cannot_be_said_is_counted(described, caplog, unsaid, reason):
    assert described(claim("P26", item(2)), unsaid).triples == (("Maud", "spouse", "Ivo"),)
    assert f"1 {reason}" in caplog.text


def test_a_direct_value_alone_asserts_no_padding_and_no_unit(examples, caplog):
    text = """wd:Q1 wdt:P569 "1968-01-01T00:00:00Z"^^xsd:dateTime ; wdt:P570 "2001-05-01T00:00:00Z"^^xsd:dateTime ;
        wdt:P2048 +172.0 ; wdt:P26 wd:Q2, wd:Q3 ;
        p:P26 [ ps:P26 wd:Q2 ; pq:P582 "1995-01-01T00:00:00Z"^^xsd:dateTime ] ."""
    [example] = examples(PREFIXES + text, "a.ttl")
    assert [triple.object for triple in example.triples] == ["1968", "May 2001", "172.0", "Ivo", "Tom"]
    assert example.periods == {("Maud", "spouse", "Ivo"): (Period(end=in_year(1995)),)}
    assert "1 of its numbers may have a unit" in caplog.text


def test_an_entity_dump_describes_its_own_entity_and_names_its_properties(examples):
    text = """<https://www.wikidata.org/wiki/Special:EntityData/Q1> schema:about wd:Q1 .
    wd:Q1 wdt:P31 wd:Q4 ; wdt:P9001 "x1" ; wdt:P9002 "tea" .
    wd:Q4 rdfs:label "astronaut"@en ; schema:description "a job"@en . wd:P9002 rdfs:label "favourite drink"@en .
    wd:P9001 rdfs:label "shop ID"@en ; wikibase:propertyType wikibase:ExternalId ."""
    [example] = examples(PREFIXES + text, "a.ttl")
    assert example.triples == (("Maud", "is an", "astronaut"), ("Maud", "favourite drink", "tea"))


MAUD, IVO = entity("Q1", "Maud", [claim("P26", item(2))]), entity("Q2", "Ivo", [claim("P569", year(1968))])


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"entities": {"Q1": MAUD, "Q2": IVO, "Q9": {"id": "Q9", "missing": ""}}}, indent=2),
        json.dumps([MAUD, IVO], indent=2, sort_keys=True),
        json.dumps({"entities": {"Q1": MAUD}}, indent=2) + "\n" + json.dumps({"entities": {"Q2": IVO}}),
        json.dumps(MAUD) + json.dumps(IVO),
        f"[\n{json.dumps(MAUD)},\n{json.dumps(IVO)}\n]\n",
        f"[\r\n{json.dumps(MAUD)},\r\n{json.dumps(IVO)},\r\n",
        f"{json.dumps(MAUD)},\n{json.dumps(IVO)},\n",
    ],
    ids=["response", "list", "two responses", "joined", "dump", "start of a dump", "lines of a dump"],
)
def test_each_layout_gives_an_example_for_each_entity(examples, text):
    assert [(example.id, *example.triples) for example in examples(text)] == [
        ("Maud", ("Maud", "spouse", "Ivo")),
        ("Ivo", ("Ivo", "birth date", "1968")),
    ]
    assert [example.id for example in examples(text, entity="Q2")] == ["Ivo"]


def test_the_rest_api(examples):
    def part(key, datatype, content):
        return {"property": {"id": key, "data_type": datatype}, "value": {"type": "value", "content": content}}

    end = part("P582", "time", {"time": "+1995-00-00T00:00:00Z", "precision": 9, "calendarmodel": ENTITY + GREGORIAN})
    statements = {"P26": [{**part("P26", "wikibase-item", "Q2"), "rank": "normal", "qualifiers": [end]}]}
    record = {"id": "Q1", "labels": {"en": "Maud"}, "aliases": {"en": ["M"]}, "statements": statements}
    [example] = examples(json.dumps(record), labels={"Q2": "Ivo"})
    assert example.triples == (("Maud", "spouse", "Ivo"), ("Maud", "is also known as", "M"))
    assert example.periods == {example.triples[0]: (Period(end=in_year(1995)),)}


@pytest.mark.parametrize("record", [{"labels": MAUD["labels"]}, {**MAUD, "claims": {"P26": ["Q2"]}}, 5])
def test_a_bad_entity_is_refused_by_its_line(examples, record):
    with pytest.raises(DataError, match="line 2: not a Wikidata entity"):
        examples(f"{json.dumps(MAUD)}\n{json.dumps(record)}\n")


def test_julian_days_against_counting_them():
    # The day after 4 October 1582, Julian, was 15 October, Gregorian.
    gregorian, (year, month, day) = datetime.date(1582, 10, 15), (1582, 10, 5)
    while year < 1702:
        assert julian_from_gregorian(gregorian.year, gregorian.month, gregorian.day) == (year, month, day)
        gregorian, day = gregorian + datetime.timedelta(1), day + 1
        if day > [31, 28 + (year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1]:
            year, month, day = year + month // 12, month % 12 + 1, 1
