import json
import random

import networkx
import pytest

from graphwriter.data.objects import as_example
from graphwriter.data.readers import read
from graphwriter.data.typed import Date, Flag, Quantity, Verbatim
from graphwriter.errors import DataError

FACTS = {
    ("Ann", "type", "person"),
    ("Ann", "born", "1964"),
    ("Dune", "type", "feature film"),
    ("Ann", "ACTED_IN", "Dune"),
}
APOC_JSON = [
    {"type": "node", "id": "0", "labels": ["Person"], "properties": {"name": "Ann", "born": 1964}},
    {"type": "node", "id": "1", "labels": ["FeatureFilm"], "properties": {"title": "Dune"}},
    {"type": "relationship", "id": "0", "label": "ACTED_IN", "start": {"id": "0"}, "end": {"id": "1"}},
]
NODE_LINK = {
    "nodes": [
        {"id": "X:1", "name": "Ann", "category": ["biolink:Person"], "born": 1964},
        {"id": "X:2", "name": "Dune", "category": ["biolink:FeatureFilm", "biolink:NamedThing"]},
    ],
    "edges": [{"id": "e", "subject": "X:1", "predicate": "ACTED_IN", "object": "X:2"}],
}
GRAPHML = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="b" for="node" attr.name="born" attr.type="int"/><key id="g" for="node" yfiles.type="nodegraphics"/>
<key id="v" for="node" attr.name="labelV"><default>Person</default></key><key id="e" for="edge" attr.name="labelE"/>
<graph edgedefault="directed">
<node id="n0"><data key="b">1964</data><data key="g"><y:Shape><y:NodeLabel>Ann</y:NodeLabel></y:Shape></data></node>
<node id="n1"><data key="v">FeatureFilm</data><data key="g"><y:NodeLabel>Dune</y:NodeLabel></data></node>
<edge source="n0" target="n1"><data key="e">ACTED_IN</data></edge></graph></graphml>"""
APOC_GRAPHML = """<graphml><key id="label" for="edge" attr.name="label"/><graph edgedefault="directed">
<node id="n0" labels=":Person"><data key="labels">:Person</data><data key="name">Ann</data><data key="born">1964</data>
</node><node id="n1" labels=":FeatureFilm"><data key="labels">:FeatureFilm</data><data key="title">Dune</data></node>
<edge source="n0" target="n1" label="ACTED_IN"><data key="label">ACTED_IN</data></edge></graph></graphml>"""


@pytest.fixture
def graph(tmp_path):
    def read_graph(edges, *nodes, **options):
        paths = [tmp_path / f"file{n}" for n in range(1 + len(nodes))]
        for path, text in zip(paths, (edges, *nodes), strict=True):
            path.write_text(text, encoding="utf-8")
        return read(paths[0], nodes=paths[1:], **options)

    return read_graph


@pytest.mark.parametrize(
    "files",
    [
        [
            ":START_ID(P),role,:END_ID(F),:TYPE\n1,Jo,1,ACTED_IN",
            "personId:ID(P),name,born:int,:LABEL,x:IGNORE\n1,Ann,1964,Person,3",
            "filmId:ID(F),title,:LABEL\n1,Dune,FeatureFilm",
        ],
        ["~id,~from,~to,~label\n9,1,2,ACTED_IN", "~id,~label,name,born:Int\n1,Person,Ann,1964\n2,FeatureFilm,Dune,"],
        [
            "id\tsubject\tpredicate\tobject\nurn:1\tX:1\tACTED_IN\tX:2",
            "id\tcategory\tname\tborn\ttaxon\nX:1\tbiolink:Person\tAnn\t1964\tT:9606\nX:2\tbiolink:FeatureFilm\tDune",
        ],
        [
            "Source;Target;Type;Id;Label\n1;2;Directed;0;ACTED_IN",
            "Id;Label;type;born;x;y;size\n1;Ann;person;1964;0,5;1;9\n2;Dune;feature film;;2;1;9",
        ],
        ["s,p,o\n1,ACTED_IN,2", "id,label,name,born\n1,Person,Ann,1964\n2,FeatureFilm,Dune,"],
        ["s,p,o\na,ACTED_IN,d", "id,firstName,type,born\na,Ann,person,1964", "id,film_name,type\nd,Dune,feature film"],
        ["from,to,rel\n1.0,2.0,ACTED_IN", "n,name,type,born\n1,Ann,person,1964\n2,Dune,feature film,"],
        ["from,to,rel\nAnn,Dune,ACTED_IN", "name,type,born\nAnn,person,1964\nDune,feature film,"],
        [
            '"_id","_labels","born","name","title","_start","_end","_type","roles"\n"0",":Person","1964","Ann","",,,,\n'
            '"1",":FeatureFilm","","","Dune",,,,\n,,,,,"0","1","ACTED_IN","[""Jo""]"'
        ],
        ["\n".join(map(json.dumps, APOC_JSON))],
        [json.dumps(NODE_LINK)],
        [json.dumps(NODE_LINK["edges"]), "\n".join(map(json.dumps, NODE_LINK["nodes"]))],
        [GRAPHML],
        [APOC_GRAPHML],
    ],
)
def test_every_export_gives_the_same_facts(graph, files):
    [example] = graph(*files)
    assert set(example.triples) == FACTS and example.types["Ann"] == "person"


def test_declared_types(graph):
    header = "name:ID,born:date,rich:boolean,zip:string,country:string,floors:int,year:int,mass:float,tags:string[]"
    [example] = graph(":START_ID,:END_ID,:TYPE\nA,A,likes", f"{header}\nA,1990-01-02,TRUE,10115,NO,1990,1990,1.5,x;y")
    assert {triple.predicate: value for triple, value in example.values.items()} == {
        "born": Date(1990, 1, 2),
        "rich": Flag(True),
        "zip": Verbatim(),
        "country": Verbatim(),
        "floors": Quantity("1990"),
        "mass": Quantity("1.5"),
    }
    assert {("A", "tags", "x"), ("A", "tags", "y")} < set(example.triples)


def test_namesakes_stay_apart_through_every_selection(graph):
    files = "source,target,type\n3,2,visits", "id,name,country\n1,Paris,France\n2,Paris,US\n3,Paris (2),Paris"
    [whole] = graph(*files)
    assert whole.triples == (
        ("Paris", "country", "France"),
        ("Paris (3)", "country", "US"),
        ("Paris (2)", "country", "Paris (4)"),
        ("Paris (2)", "visits", "Paris (3)"),
    )
    assert as_example(whole).names == dict.fromkeys(["Paris", "Paris (3)", "Paris (4)"], "Paris")
    parts = graph(*files, per_entity=True)
    assert [part.id for part in parts] == ["Paris", "Paris", "Paris (2)"] and parts[1].names == {"Paris (3)": "Paris"}
    assert [len(part.triples) for part in graph(*files, entity="Paris")] == [1, 2]
    assert graph(*files, entity="2", per_entity=True) == [parts[1]]


def test_an_id_with_no_name_is_counted_and_never_spoken(graph, caplog):
    edges = "subject,predicate,object\np1,knows,p2\np1,knows,p9\nX:7,knows,p1\np1,born,1990\np1,city,New York"
    [example] = graph(edges, "id,name\np1,Ann\np2,")
    assert example.entities == ("Ann", "1990", "New York")
    assert "--labels): 3" in caplog.text and "nodes that have no name: 1" in caplog.text
    assert graph("s,p,o\nAnn,city,Oslo", "name,age\nAnn,3")[0].entities == ("Ann", "3", "Oslo")
    assert graph(edges)[0].entities[:3] == ("p1", "p2", "p9")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (["source,target,type\n1,2,p", "id,code,desc\n1,A,x\n2,B,y"], "no column of names.*--name-column"),
        (["source,target,type\n1,2,p", "id,name\n1,A\n1,B"], "line 3: the id '1' is given to both"),
        (["source,target,type\n7,8,p", "id,name\n1,A\n2,B"], "no node has an id that the edges use"),
        ([GRAPHML.replace('"directed"', '"undirected"')], "undirected"),
        (['{"nodes": [1]}'], "nodes 1: expected an object"),
    ],
)
def test_what_cannot_be_joined_is_refused(graph, files, message):
    with pytest.raises(DataError, match=message):
        graph(*files)


@pytest.mark.parametrize("seed", range(5))
def test_graphml_and_json_give_what_their_networkx_graph_does(graph, seed):
    generator = random.Random(seed)
    original = networkx.MultiDiGraph(networkx.gnm_random_graph(6, 9, seed, directed=True))
    for _, data in original.nodes(data=True):
        data.update(name=generator.choice("ABCD"), mass=generator.random(), rich=generator.random() < 0.5)
    for *_, data in original.edges(data=True):
        data.update(relation=generator.choice("pq"), negated=generator.random() < 0.3)
    expected = as_example(original)
    [example] = graph("\n".join(networkx.generate_graphml(original)))
    assert (set(example.triples), example.names) == (set(expected.triples), expected.names)
    assert example.values == expected.values
    assert graph(json.dumps(networkx.node_link_data(original))) == [expected]
