import csv
import io
import json
import random

import pytest

from graphwriter.data.example import Example
from graphwriter.data.objects import as_example
from graphwriter.data.readers import read
from graphwriter.data.typed import Date, Period, Quantity
from graphwriter.errors import DataError

GRAPH = Example((("Zoë", "code", "007"), ("NA", "size", "1,5")))


@pytest.fixture
def table(tmp_path):
    def read_table(text, name="data.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read(tmp_path / name, **options)

    return read_table


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", 'Zoë,code,007\nNA,size,"1,5"'),
        ("a.CSV", '\ufeffSubject,Predicate,Object\r\nZoë,code,007\r\n,,\r\nNA,size,"1,5"\r\n'),
        ("a.csv", 'Zoë,code,007,\rNA,size,"1,5",\r'),
        ("a.csv", 'Zoë , code , 007\n"NA" , "size" , "1,5" \n'),
        ("a.csv", "sep=;\nZoë;code;007\nNA;size;1,5"),
        ("a.csv", "My facts;;\n\ntail;head;relation\n007;Zoë;code\ntail;head;relation\n1,5;NA;size"),
        ("a.csv", ',source,label,target,weight\n0,Zoë,code,007,1\n1,NA,size,"1,5",2'),
        ("a.csv", 'subject,link,object\nZoë,code,007\nNA,size,"1,5"'),
        ("a.tsv", "Zoë\tcode\t007\nNA\tsize\t1,5\n"),
        ("a.txt", "Zoë\tcode\t007\nNA\tsize\t1,5\n"),
        ("a.txt", "# facts\nZoë | code | 007\n\nNA|size|1,5\n"),
        ("a.txt", "| Zoë | code | 007 |\n| NA | size | 1,5 |"),
        ("a", "```\n| s | p | o |\n|:--|---|--:|\n| Zoë | code | 007 |\n| NA | size | 1,5 |\n```"),
    ],
)
def test_files_as_people_save_them(table, name, text):
    assert table(text, name) == [GRAPH]


def test_quotes_typed_between_tabs_stay(table):
    assert table('a\tis\t"Big" Al\nb\tsize\t5"', "a.tsv")[0].entities == ("a", '"Big" Al', "b", '5"')


def test_a_no_break_space_makes_no_second_entity(table):
    assert table("New York,p,a\nNew\xa0York,q,a")[0].entities == ("New York", "a")


def test_ids_group_rows_and_texts_become_references(table):
    first, second = table(
        "graph id,subject,predicate,object,text,text2,subject type\n"
        "b,A,p,B,One.,Uno.,person\n,A,q,C\na,D,p,E,Two.\nb,A,r,D,One.\nb,,,,Eins."
    )
    assert (first.id, len(first.triples), first.references) == ("b", 3, ("One.", "Uno.", "Eins."))
    assert first.types == {"A": "person"}
    assert second == Example((("D", "p", "E"),), references=("Two.",), id="a")
    assert second.origin.endswith("line 4")


def test_without_ids_rows_that_share_a_text_are_a_graph(table, caplog):
    examples = table("s,p,o,text,note\nA,p,B,One.\nA,q,C,One.\nD,p,E,Two.")
    assert [len(example.triples) for example in examples] == [2, 1]
    assert "no id column" in caplog.text and "not used: 'note'" in caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,c\na,in,Paris, France", "line 2.*double quotes"),
        ("s,p,o\na,in,Paris, France", "line 2.*double quotes"),
        ("s,p,o,text\na,b,c,\na,in,Paris, France,", "line 3.*double quotes"),
        ("a,b,c\na,b", "line 2: expected subject"),
        ("a,b,c\na,,c", "line 2: the predicate is empty"),
        ('a,b,c\na,b,"c\nd,e,f', "line 2.*must end with"),
        ('a,b,"c\nd,e,5"\n', "line 1.*not closed"),
        ("id,s,p,o\n,a,b,c", "line 2: the id column is empty"),
        ("s,p,o,o\na,b,c,d", "more than one column"),
        ("a,b,c\nsubject,predicate,object", "line 2.*above"),
        ("Paris, France;size;1,5", "could be the separator"),
        ("subject,predicate,object", "holds no graphs"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(table, text, message):
    with pytest.raises(DataError, match=message):
        table(text)


def test_a_large_file_is_one_graph(table):
    assert len(table("".join(f"a{n},p,a{n + 1}\n" for n in range(12_000)))[0].triples) == 12_000


@pytest.mark.parametrize("seed", range(10))
def test_any_names_survive_every_delimiter_and_json(table, seed):
    generator = random.Random(seed)

    def name():
        return "".join(generator.choices("aé杰😀\u0301\"',;|#\\<0. ", k=generator.randint(1, 8))).strip() or "x"

    triples = tuple((name(), name(), name()) for _ in range(20))
    for delimiter in ",;\t|":
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows([("subject", "predicate", "object"), *triples])
        assert table(text.getvalue()) == [Example(triples)]
    assert table(json.dumps({"triples": triples}, ensure_ascii=False), "a.jsonl") == [Example(triples)]


TOM = ("Tom", "birthPlace", "Rome")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Field,Value\nTom,birthPlace,Rome",
        "Subjekt;Prädikat;Objekt\nTom;birthPlace;Rome",
        "Sujet;Prédicat;Objet\nTom;birthPlace;Rome",
        "实体,属性,值\nTom,birthPlace,Rome",
        "0,1,2\nTom,birthPlace,Rome",
        ",0,1,2\n0,Tom,birthPlace,Rome",
        '"","V1","V2","V3"\n"1","Tom","birthPlace","Rome"',
        "Column1,Column2,Column3\nTom,birthPlace,Rome",
        "relation,x_name,y_name\nbirthPlace,Tom,Rome",
        "relation,x_index,x_name,x_source,y_index,y_name\nbirthPlace,1,Tom,NCBI,2,Rome",
        "item,itemLabel,property,propertyLabel,value,valueLabel\nQ1,Tom,P19,birthPlace,Q2,Rome",
        "entity,attribute,value,source\nTom,birthPlace,Rome,Wikipedia",
        "source,subject,property,value\nWikipedia,Tom,birthPlace,Rome",
        "name,property,value,source\nTom,birthPlace,Rome,Wikipedia",
        "subject,relation,target,source\nTom,birthPlace,Rome,Wikipedia",
        "source,target,type,value\nTom,Rome,birthPlace,3",
        ":START_ID(Person),:END_ID(City),:TYPE\nTom,Rome,birthPlace",
        "~id,~from,~to,~label\n7,Tom,Rome,birthPlace",
        "Source,Target,Type,Label,Weight\nTom,Rome,Directed,birthPlace,1",
        "subject,predicate,object,start,end\nTom,birthPlace,Rome,0,17",
        "subject,predicate,object,status,negated\nTom,birthPlace,Rome,ok,\nTom,birthPlace,Oslo,deprecated,no",
        "head,relation,tail,polarity\nTom,birthPlace,Rome,+\nTom,birthPlace,Oslo,-",
        "head,relation,tail,label\nTom,birthPlace,Rome,1\nTom,birthPlace,Oslo,-1",
    ],
)
def test_a_header_is_matched_as_a_whole(table, text):
    assert table(text) == [Example((TOM,))]


@pytest.mark.parametrize(
    "text",
    [
        "Invoice 1,type,Value\nInvoice 1,owner,Ann",
        "Invoice 1,type,Value\nInvoice 2,owner,Ann",
        "Tom,name,Thomas\nAnn,age,30",
        "Tom,type,Person\nAnn,age,30\nBob,age,31",
        "Acme Company,city,Oslo\nAnn,age,30",
        "gene,causes,disease\nAnn,age,30",
        "source,type,spring\nsource,depth,3",
        "Ann,Nationality,Danish\nBob,Birth Place,Oslo",
        "0,1,2\n3,1,4",
        "Tom,Beruf,teacher",
        "A Long Way,OCLC_number,57392246\nA Long Way,ISBN_number,0-670",
        "sage,colour,grey\nyarrow,treats,colds",
        "gout,cause,diet\nyarrow,treats,colds\nsage,treats,coughs\nrue,treats,gout\nivy,treats,warts",
        "Том,Профессия,учитель\nТом,Пол,мужской",
        "Parser,method,readLine\nParser,method,closeFile",
        "knows,domain,Person\nTom,knows,Ann",
        "Tom,status,retired\nTom,hobby,swimming",
        "1. FC Köln,city,Köln\n1. FC Union,city,Berlin",
    ],
)
def test_a_first_row_of_data_is_kept(table, text):
    assert table(text)[0].triples == tuple(tuple(line.split(",")) for line in text.splitlines())


@pytest.mark.parametrize(
    "text",
    [
        "Person,Relation,Place\nTom,birthPlace,Rome",
        "foo,bar,baz\nTom,birthPlace,Rome",
        "X,Relation,Y\nTom,birthPlace,Rome",
        "A,B,C\nTom,birthPlace,Rome",
        "Wer;Was;Wo\nTom;birthPlace;Rome",
        "Company,City,Founded\nAcme,Oslo,1990",
        "Country,Capital,Currency\nFrance,Paris,Euro",
        "River,Mouth,Basin\nNile,Rosetta,Africa\nRhine,Rotterdam,Europe",
        "Planet,Moons,Colour\nMars,2,Red",
        "name,relation,friend\nTom,knows,Ann",
        "name,Tom\nage,30",
        "herb,effect,ailment\nyarrow,treats,colds\nsage,treats,coughs\nrue,causes,rashes\nivy,causes,itching",
        "kraut,wirkung,leiden\nminze,lindert,husten\nsalbei,lindert,fieber\nminze,heilt,akne\nefeu,heilt,gicht",
        "person,relation,company,from,to\nTom,worksAt,Acme,1990,1995",
        "person,relation,value,source\nTom,birthPlace,Rome,Wikipedia",
        "source,target,kind of tie,note\nTom,Ann,knows,",
        "Report\n\nSymbol,Security,Sector,Founded\nMMM,3M,Industrials,1902",
    ],
)
def test_an_unclear_header_names_the_option(table, text):
    with pytest.raises(DataError, match="--columns"):
        table(text)


@pytest.mark.parametrize(
    "text",
    [
        "Tom,birthPlace,Rome",
        "yarrow,treats,colds\nsage,grows in,meadows",
        "Orbrook,country,Dravonia\nOstrelle,region,Vardonia",
        "Tom,WORKS_AT,Acme",
        "Q1,P19,Q2\nQ2,P19,Q3\nQ3,P19,Q4",
    ],
)
@pytest.mark.parametrize("order", [(1, 3, 2), (2, 1, 3)])
def test_columns_in_another_order_are_refused_until_it_is_given(table, text, order):
    [expected] = table(text)
    swapped = "\n".join(",".join(triple[n - 1] for n in order) for triple in expected.triples)
    with pytest.raises(DataError, match="--columns subject={},predicate={},object={}, or".format(*order)):
        table(swapped)
    assert table(swapped, columns=dict(zip(("subject", "predicate", "object"), order, strict=True))) == [expected]


def test_columns_settle_any_header(table):
    expected = [Example((TOM,))]
    assert (
        table("Title\nWo;Was;Wer\nRome;birthPlace;Tom", columns={"subject": "wer", "predicate": "Was", "object": "Wo"})
        == expected
    )
    assert table("who,relation,value,source\nTom,birthPlace,Rome,web", columns={"subject": "who"}) == expected
    assert table("Tom,Rome,birthPlace,0.9", columns={"subject": 1, "predicate": 3, "object": 2}) == expected
    assert table("0,1,2\nTom,Rome,birthPlace", columns={"subject": 0, "predicate": 2, "object": 1}) == expected
    assert table("s,p,o,valid\nTom,birthPlace,Rome,EU", columns={"holds": ""}) == expected
    with pytest.raises(DataError, match="no column 'x' among s, p, o"):
        table("s,p,o\na,b,c", columns={"subject": "x"})


def test_edges_without_a_predicate_are_links(table):
    assert table("Source,Target,Type,Weight\nA,B,Undirected,2")[0].triples == (("A", "is linked to", "B"),)


def year(number):
    return Date(number, precision="year")


@pytest.mark.parametrize(
    ("columns", "cells", "period"),
    [
        ("from,to", "1815,1835", Period(year(1815), year(1835))),
        ("Start Date,End Date", "2001-02-03,present", Period(Date(2001, 2, 3))),
        ("valid_from,valid_to", "March 2001,9999-12-31", Period(Date(2001, 3, precision="month"))),
        ("date_ended", "25.12.2001", Period(end=Date(2001, 12, 25))),
        ("until", "01/02/2001", Period(end=year(2001))),
        ("is_current", "no", Period(has_ended=True)),
        ("status", "Former", Period(has_ended=True)),
        ("years", "1990–1995", Period(year(1990), year(1995))),
        ("year", "2010", Period(year(2010), year(2010))),
    ],
)
def test_dates_become_periods(table, columns, cells, period):
    text = f"entity,property,value,{columns}\nAda,residence,London,{cells}"
    for options in ({}, {"per_entity": True}, {"entity": "Ada"}):
        [example] = table(text, **options)
        assert as_example(example).periods == {("Ada", "residence", "London"): (period,)}


def test_a_column_that_changes_a_fact_is_honoured_or_refused(table):
    text = "subject\tpredicate\tobject\tnegated\nAspirin\ttreats\tasthma\t"
    assert table(text + "True", "a.tsv")[0].triples == (("Aspirin", "not treats", "asthma"),)
    with pytest.raises(DataError, match="line 2.*'maybe' is not true or false.*--columns negated="):
        table(text + "maybe", "a.tsv")
    with pytest.raises(DataError, match="line 2.*'last spring' is not a date"):
        table("s,p,o,end date\na,b,c,last spring")
    assert table("s,p,o,unit\nTom,height,172,cm")[0].values == {("Tom", "height", "172 cm"): Quantity("172", "cm")}


@pytest.mark.parametrize(
    ("cells", "said"),
    [("5-7,kg", "5-7 kg"), ("<0.5,nA", "<0.5 nA"), ("1.2e3,m", "1.2e3 m"), ("3,NA", "3"), ("3,NULL", "3")],
)
def test_a_unit_goes_with_any_amount_and_a_gap_is_no_unit(table, cells, said):
    assert table(f"s,p,o,unit\nBox,size,{cells}")[0].triples == (("Box", "size", said),)


def test_a_unit_that_fits_no_amount_is_counted(table, caplog):
    assert table("s,p,o,unit\nBox,size,large,kg")[0].triples == (("Box", "size", "large"),)
    assert "units of values that are no numbers: 1" in caplog.text


def test_a_season_is_not_taken_for_a_month(table):
    text = "s,p,o,period\nTom,club,Sarn,2011-12"
    with pytest.raises(DataError, match="line 2.*'2011-12' is not clearly years"):
        table(text)
    december = Date(2011, 12, precision="month")
    assert table(text + "\nAnn,club,Sarn,2011-03")[0].periods["Tom", "club", "Sarn"] == (Period(december, december),)


def test_a_quoted_line_break_is_part_of_its_value(table):
    [example] = table('subject,predicate,object\r\nAcme,address,"1 High St\r\nSoho, London, UK"\r\n')
    assert example.triples == (("Acme", "address", "1 High St Soho, London, UK"),)


@pytest.mark.parametrize(
    "text",
    [
        "(Yarrow, treats, colds)\n(Yarrow, sales, 1,000 (2020))",
        "1. (Yarrow, treats, colds)\n2. (Yarrow, sales, 1,000 (2020))",
        "1) Yarrow | treats | colds\n2) Yarrow | sales | 1,000 (2020)",
        "- Yarrow, treats, colds\n- Yarrow, sales, 1,000 (2020)",
        "Sure, here they are, as asked:\n\n* **(Yarrow; treats; colds)**\n"
        "* <Yarrow; sales; 1,000 (2020)>\n\nAnything else?",
        "```python\ntriples = [\n    ('Yarrow', 'treats', 'colds'),\n"
        '    ("Yarrow", "sales", "1,000 (2020)"),\n]\n```',
        "[(Yarrow, treats, colds), (Yarrow, sales, 1,000 (2020))]",
        "Here you go:\n\nYarrow | treats | colds\nYarrow | sales | 1,000 (2020)\n\nHope this helps!",
        "Triples: (Yarrow, treats, colds), (Yarrow, sales, 1,000 (2020))",
        "[['Yarrow', 'treats', 'colds'],\n ['Yarrow', 'sales', '1,000 (2020)']]",
        '["Yarrow", "treats", "colds"],\n["Yarrow", "sales", "1,000 (2020)"]',
        "(Yarrow)-[:treats]->(colds)\nYarrow --sales--> 1,000 (2020)",
        "[Yarrow, treats, colds]\n[Yarrow, sales, 1,000 (2020)]",
        "(subject, predicate, object)\nTriple 1: (Yarrow, treats, colds).\nTriple 2: (Yarrow, sales, 1,000 (2020)).",
        "Yarrow -> treats -> colds\nYarrow → sales → 1,000 (2020)",
        "Subject: Yarrow, Predicate: treats, Object: colds\nSubject: Yarrow, Object: 1,000 (2020), Predicate: sales",
        '```json\n[\n{"head": "Yarrow", "relation": "treats", "tail": "colds"},\n'
        '{"head": "Yarrow", "relation": "sales", "tail": "1,000 (2020)"}\n]\n```',
        "| # | Subject | Predicate | Object |\n|---|---|---|---|\n"
        "| 1 | Yarrow | treats | colds |\n| 2 | Yarrow | sales | 1,000 (2020) |",
    ],
)
def test_triples_as_language_models_print_them(table, text):
    assert table(text, "a.txt")[0].triples == (("Yarrow", "treats", "colds"), ("Yarrow", "sales", "1,000 (2020)"))


@pytest.mark.parametrize("last", ["(Tom, born in, Paris, France)", "(Tom, born in", "2. Tom was born in Paris"])
def test_a_list_item_that_is_no_triple_is_refused(table, last):
    with pytest.raises(DataError, match="line 2: expected subject"):
        table(f"1. (Yarrow, treats, colds)\n{last}", "a.txt")


def test_a_row_that_looks_like_a_list_item_makes_no_list(table):
    examples = table("name,route,stops,fare\nA,x -> y -> z,3,1\n- B,x;y;z,3,1\nC,direct,0,2")
    assert [example.id for example in examples] == ["A", "- B", "C"]


def test_each_row_of_a_table_of_entities_is_an_example(table, caplog):
    first, second = table(
        "Staff list\nid;Name;height;phone;phone;source\n1;Tom;1,8;555;556;web\n2;Tom;NULL;557;;web\n3;;1,5\n;Total;3,3"
    )
    assert first == Example((("Tom", "height", "1,8"), ("Tom", "phone", "555"), ("Tom", "phone", "556")), id="Tom")
    assert second == Example((("Tom", "phone", "557"),), id="Tom")
    for left_out in ("'id', 'source'", "such as NULL: 1", "no name or no facts: 1", "totals: 1", "above the header: 1"):
        assert left_out in caplog.text


def test_name_column(table):
    text = "maker,model,seats\nSarn,717,110"
    assert table(text, name_column="Model")[0].triples == (("717", "maker", "Sarn"), ("717", "seats", "110"))
    assert table(text, name_column="maker+model")[0].triples == (("Sarn 717", "seats", "110"),)
    assert table("name,type,from,to\nX1,ferry,Oslo,Kiel")[0].id == "X1"
    with pytest.raises(DataError, match="no column 'make' among maker, model, seats"):
        table(text, name_column="make")


def test_labels_name_ids_and_the_others_are_counted(table, caplog):
    [example] = table(
        "Q1,P19,Q2\nQ1,P19,Q3\nQ1,P7,Q2\nQ1,flies,A320", labels={"Q1": "Tom", "P19": "birthPlace", "Q2": "Rome"}
    )
    assert example.triples == (TOM, ("Tom", "flies", "A320")) and "--labels): 2" in caplog.text
