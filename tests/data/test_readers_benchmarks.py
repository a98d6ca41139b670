import json
from pathlib import Path

import pandas
import pytest

from graphwriter.data.objects import as_examples
from graphwriter.data.readers import read
from graphwriter.data.readers.webnlg import printed_name
from graphwriter.errors import DataError

SAMPLE = Path(__file__).parents[2] / "datasets" / "sample"


@pytest.fixture
def records(tmp_path):
    def read_records(name, content, **options):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return read(tmp_path / name, **options)

    return read_records


def webnlg(*entries):
    return f"<benchmark><entries>{''.join(entries)}</entries></benchmark>"


def entry(triple="A_b | p_q | C", category="City", rest=""):
    triples = f"<modifiedtripleset><mtriple>{triple}</mtriple></modifiedtripleset>"
    return f'<entry category="{category}">{triples}{rest}</entry>'


@pytest.mark.parametrize(
    ("raw", "printed"),
    [
        ("Port_Maren,_Norway", "Port Maren, Norway"),
        ('"12.0"(minutes)', "12.0 (minutes)"),
        ('"Fried" or "baked"', '"Fried" or "baked"'),
        ("<http://example.org/a_b>", "http://example.org/a_b"),
    ],
)
def test_webnlg_names(raw, printed):
    assert printed_name(raw) == printed


def test_webnlg_reads_the_modified_triples():
    example = read(SAMPLE / "webnlg.xml")[0]
    assert example.triples[1] == ("Quillhaven Airport", "runwayLength", "1850.0 (metres)")
    assert (example.id, example.category, example.part) == ("Id1", "Airport", None)
    assert (len(example.references), example.benchmark) == (2, "webnlg2020")


def test_the_2017_test_file_has_seen_and_unseen_parts(records):
    examples = records("testdata_with_lex.xml", webnlg(entry(), entry(category="Artist")))
    assert [(e.part, e.benchmark) for e in examples] == [("seen", "webnlg2017"), ("unseen", "webnlg2017")]


def test_a_translated_file_gives_one_language_and_its_names(records):
    rest = '<lex lang="en">Hi.</lex><lex lang="ru">Привет.</lex>'
    rest += '<links><link direction="en2ru">A b | sameAs | А_б</link></links>'
    text = webnlg(entry(rest=rest))
    [russian], [english] = records("a.xml", text), records("a.xml", text, language="EN")
    assert (russian.triples, russian.references) == ((("А б", "p_q", "C"),), ("Привет.",))
    assert (english.entities, english.references) == (("A b", "C"), ("Hi.",))
    with pytest.raises(DataError, match="only in en, ru"):
        records("a.xml", text, language="de")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (webnlg(entry(), entry("a | b")), "entry 2: expected"),
        (webnlg(entry())[:-5], "not valid XML.*line 1"),
        ("<people><person/></people>", "no WebNLG"),
        ('<!DOCTYPE b [<!ENTITY e "x">]>' + webnlg(entry("&e; | b | c")), "not expanded"),
        ("<entry>" * 70 + "</entry>" * 70, "nested"),
    ],
)
def test_bad_webnlg(records, text, message):
    with pytest.raises(DataError, match=message):
        records("a.xml", text)


def test_agenda_json_and_tsv_agree(records):
    entities = ["x -- y", "z", "alone"]
    record = {"title": "T .", "entities": entities, "types": "<method> <task>"}
    record |= {"relations": ["x -- y -- USED-FOR -- z"], "abstract_og": "x -- y helps z ."}
    line = "T .\tx -- y ; z ; alone\t<method> <task>\t0 0 1\t<method_0> helps <task_1> .\t0 -1\n"
    [example] = records("a.json", [record])
    assert example.triples == (("x -- y", "USED-FOR", "z"),)
    assert (example.entities, example.types) == (tuple(entities), {"x -- y": "method", "z": "task"})
    assert records("a.tsv", line) == [example]
    with pytest.raises(DataError, match="line 2: '0 9 1'"):
        records("a.tsv", line + line.replace("0 0 1", "0 9 1"))


def test_dart_stand_ins_and_webnlg_names(records):
    fact = ["[TABLECONTEXT]", "WINNER", "Ada_L"]
    titled, untitled, derived = records(
        "a.json",
        [
            {"tripleset": [fact, ["[TABLECONTEXT]", "[TITLE]", "The Cup"]]},
            {"tripleset": [fact], "annotations": [{"source": "e2e", "text": "Won."}]},
            {
                "tripleset": [["A_b", "P_Q", '"C &amp; D"']],
                "annotations": [{"source": "webnlg", "text": "."}],
            },
        ],
    )
    assert titled.triples == (("The Cup", "WINNER", "Ada_L"),)
    assert (untitled.entities[0], untitled.category, untitled.references) == ("the table", "e2e", ("Won.",))
    assert derived.triples == (("A b", "P_Q", "C & D"),)


def test_semeval_follows_the_direction_of_the_label(records):
    sentence = '1\t"The "old" <e1>fire</e1> of a<e2>spark</e2>."\r\n'
    text = f"{sentence}Cause-Effect(e2,e1)\r\nComment: <e1>\r\n\r\n{sentence}Other\r\nComment:\r\n"
    directed, other = records("a.TXT", text)
    assert directed.triples == (("spark", "Cause-Effect", "fire"),)
    assert directed.references == ('The "old" fire of a spark.',)
    assert other.triples == (("fire", "Other", "spark"),)
    with pytest.raises(DataError, match="line 1: the next line must be a relation"):
        records("a.txt", sentence * 2)


def test_both_ske_formats(records):
    fact = {"subject": "甲", "subject_type": "人物", "predicate": "饰演"}
    first = {**fact, "object": "乙", "object_type": "角色"}
    second = {**fact, "object": {"@value": "乙", "inWork": "丙"}, "object_type": {"@value": "角色"}}
    [old] = records("a.json", {"text": "甲饰演乙", "spo_list": [first]})
    [new] = records("a.json", {"text": "甲饰演乙", "spo_list": [second]})
    assert old.types == new.types == {"甲": "人物", "乙": "角色"}
    assert new.triples == (*old.triples, ("甲", "饰演_inWork", "丙"))


def test_webnlg_rows_of_gem_and_hugging_face_give_what_the_xml_does(records):
    [expected] = records("a.xml", webnlg(entry(rest="<lex>One.</lex><lex>Two.</lex>")))
    triples = ["A_b | p_q | C"]
    gem = {"input": triples, "target": "One.", "references": ["One.", "Two."], "category": "City"}
    hub = {"modified_triple_sets": {"mtriple_set": [triples]}, "category": "City", "size": 1}
    for row in (
        gem,
        {"values": [{"input": triples, "target": ["One.", "Two."], "category": "City"}]},
        hub | {"lex": {"text": ["One.", "Two."], "lang": ["", ""], "comment": ["good", "good"]}},
        hub | {"lex": [{"text": "One.", "lang": "en"}, {"text": "Two.", "lang": "en"}]},
    ):
        assert records("a.json", row) == [expected]
    assert list(as_examples([gem])) == read(pandas.DataFrame([gem])) == [expected]
    translated = hub | {"lex": {"text": ["One.", "Один."], "lang": ["en", "ru"]}, "links": ["C | sameAs | Ц"]}
    [russian] = records("a.json", translated)
    assert (russian.references, russian.entities) == (("Один.",), ("A b", "Ц"))
