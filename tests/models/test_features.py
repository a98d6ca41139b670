import dataclasses
import random
import shutil

import dgl
import pytest
import torch

import graphwriter as gw
from graphwriter.errors import ConfigError, DataError


def linked(subject, object_, node_sign, edge_sign):
    graph = dgl.heterograph({("town", "link", "town"): ([0], [1])})
    graph.entity_names = [subject, object_]
    graph.ndata["feat"] = torch.tensor([[node_sign, 0.0], [0.0, 1.0]])
    graph.edata["feat"] = torch.tensor([edge_sign])
    return graph


def sentence(subject, object_, node_sign, edge_sign):
    return f"{subject} is {'big' if node_sign > 0 else 'small'} and {'near' if edge_sign > 0 else 'past'} {object_}."


def test_features_reach_a_pretrained_model_through_its_adapters(backbones):
    case = ("Orb", "Tal", 1.0, 1.0)
    example = dataclasses.replace(gw.as_example(linked(*case)), references=[sentence(*case)])
    writer = gw.train([example], pretrained=backbones["t5"], dim=16, epochs=3, learning_rate=0.02)
    signs = [(1.0, 1.0), (-1.0, 1.0), (1.0, -1.0)]
    assert len({writer.n_best(linked("Orb", "Tal", *pair))[0][1] for pair in signs}) == 3


def test_a_model_learns_what_only_the_features_tell(tiny):
    rng, signs = random.Random(0), [(node, edge) for node in (-1.0, 1.0) for edge in (-1.0, 1.0)]
    cases = [(*rng.sample(["Orb", "Tal", "Vex", "Lum"], 2), *pair) for pair in signs * 16]
    examples = [dataclasses.replace(gw.as_example(linked(*case)), references=[sentence(*case)]) for case in cases]
    writer = gw.train(examples, valid=[], encoder="rgcn", epochs=12, learning_rate=0.02, dropout=0, **tiny)
    unseen = [("Kip", "Zar", *pair) for pair in signs]
    assert writer.generate_many([linked(*case) for case in unseen], raw=True) == [sentence(*case) for case in unseen]
    assert writer.generate(linked(*unseen[0]))
    with pytest.raises(DataError, match="takes 2 features for each node"):
        writer.generate([("Kip", "link", "Zar")], raw=True)


def test_features_lie_on_their_nodes_and_may_be_ignored(tiny):
    example = dataclasses.replace(gw.as_example(linked("Orb", "Tal", 3.0, 5.0)), references=["Orb is near Tal."])
    _, data = gw.build([example], **tiny)
    assert data.batch([0]).graph.ndata["feat"].tolist() == [[3, 0, 0], [0, 1, 0], [0, 0, 5], [0, 0, 5], [0, 0, 0]]
    assert "feat" not in gw.build([example], node_features=0, edge_features=0, **tiny)[1].batch([0]).graph.ndata
    with pytest.raises(ConfigError, match="has none"):
        gw.build([example], encoder="lstm", **tiny)


def test_label_embeddings_are_the_frozen_encoders_mean_and_are_saved(backbones, few, tiny, tmp_path):
    import transformers

    source = shutil.copytree(backbones["bert"], tmp_path / "source")
    network, tokenizer = (kind.from_pretrained(source) for kind in (transformers.AutoModel, transformers.AutoTokenizer))
    mean = network(**tokenizer("birth place", return_tensors="pt")).last_hidden_state.mean(1)
    settings = {"objective": "t2t", "epochs": 2, "pretrain_epochs": 1}
    writer = gw.train(few, label_embeddings=source, out=tmp_path / "run", **tiny, **settings)
    shutil.rmtree(source)
    loaded = gw.load(tmp_path / "run")
    labels = loaded.model.encoder.labels
    torch.testing.assert_close(labels(["birth place"]), labels.project(torch.layer_norm(mean, [16])))
    assert loaded.n_best(few[-1]) == writer.n_best(few[-1])
