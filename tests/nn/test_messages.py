import dgl
import pytest
import torch

import graphwriter as gw
from graphwriter.codec.graph import EdgeRole, build_structure, join_structures
from graphwriter.encoders.graph import GATLayer, GCNLayer, GraphTransformerLayer, RGCNLayer
from graphwriter.nn.messages import DGLEdges, TorchEdges

CPU = torch.device("cpu")
routes = pytest.mark.parametrize("route", [DGLEdges, TorchEdges])


@pytest.fixture
def graph(few):
    torch.manual_seed(0)
    return join_structures([build_structure(example, shortcut_edges=True) for example in few])


def test_the_tutorials_graph():
    entities = ["corpus and lexical resources", "crulp", "urdu"]
    graph = gw.to_dgl({"entities": entities, "triples": [["crulp", "USED-FOR", "urdu"]]}, preset="graphwriter")
    assert isinstance(graph, dgl.DGLGraph)
    assert (graph.num_nodes(), graph.num_edges()) == (6, 16)
    loops, root = {(n, n) for n in range(6)}, {edge for n in range(3) for edge in ((n, 5), (5, n))}
    edges = set(zip(*(ends.tolist() for ends in graph.edges()), strict=True))
    assert edges == loops | root | {(1, 3), (3, 2), (2, 4), (4, 1)}


def test_shortcuts_are_typed_edges():
    assert set(gw.to_dgl([("a", "p", "b")]).edata["role"].tolist()) == set(EdgeRole)


def test_joining_equals_dgl_batch(few, graph):
    expected = dgl.batch([gw.to_dgl(example) for example in few])
    torch.testing.assert_close(graph.edges(), expected.edges())
    assert [part.num_nodes() for part in dgl.unbatch(graph)] == expected.batch_num_nodes().tolist()


@routes
def test_graph_transformer_equals_dense_masked_attention(graph, route):
    layer, states = GraphTransformerLayer(12, heads=3, role_bias=True), torch.randn(graph.num_nodes(), 12)
    queries, keys, values = (part.view(-1, 3, 4).transpose(0, 1) for part in layer.query_key_value(states).chunk(3, -1))
    senders, receivers = graph.edges()
    mask = torch.full((3, len(states), len(states)), -torch.inf)
    mask[:, receivers, senders] = layer.role_bias(graph.edata["role"]).T
    dense = (queries @ keys.transpose(1, 2) / 2 + mask).softmax(-1) @ values
    torch.testing.assert_close(layer(route(graph, CPU), states), dense.transpose(0, 1).flatten(1))


@routes
def test_gat_equals_dgl(graph, route):
    ours, theirs, states = GATLayer(12, heads=3), dgl.nn.GATConv(12, 4, 3), torch.randn(graph.num_nodes(), 12)
    torch.nn.init.normal_(ours.bias)
    weights = {"fc.weight": ours.project.weight, "attn_l": ours.sender[None], "attn_r": ours.receiver[None]}
    theirs.load_state_dict(weights | {"bias": ours.bias})
    torch.testing.assert_close(ours(route(graph, CPU), states), theirs(graph, states).flatten(1))


@routes
def test_gcn_equals_dgl(graph, route):
    ours, theirs, states = GCNLayer(12), dgl.nn.GraphConv(12, 12), torch.randn(graph.num_nodes(), 12)
    theirs.load_state_dict({"weight": ours.project.weight.T, "bias": ours.project.bias})
    torch.testing.assert_close(ours(route(graph, CPU), states), theirs(graph, states))


@routes
def test_rgcn_equals_dgl(graph, route):
    roles, states = graph.edata["role"], torch.randn(graph.num_nodes(), 12)
    ours, theirs = RGCNLayer(12), dgl.nn.RelGraphConv(12, 12, len(EdgeRole), self_loop=False)
    theirs.load_state_dict({"linear_r.W": ours.project.weight.T.reshape(-1, 12, 12), "h_bias": ours.project.bias})
    receivers = graph.edges()[1]
    alike = ((receivers[:, None] == receivers) & (roles[:, None] == roles)).sum(1, keepdim=True)
    torch.testing.assert_close(ours(route(graph, CPU), states), theirs(graph, states, roles, 1 / alike))


@pytest.mark.parametrize("seed", range(3))
def test_routes_agree_in_values_and_gradients(graph, seed):
    torch.manual_seed(seed)
    layers = [GraphTransformerLayer(12, heads=3, role_bias=True), GATLayer(12, heads=3), GCNLayer(12)]
    states = (3 * torch.randn(graph.num_nodes(), 12)).requires_grad_()
    direction = torch.randn_like(states)
    for layer in layers:
        outputs = [layer(route(graph, CPU), states) for route in (DGLEdges, TorchEdges)]
        gradients = [torch.autograd.grad(output, [states, *layer.parameters()], direction) for output in outputs]
        torch.testing.assert_close(*outputs, atol=1e-5, rtol=1e-4)
        torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-4)
