import dataclasses
import json
import shutil
import sys

import dgl
import pytest
import torch

import graphwriter as gw
from graphwriter.codec.vocabulary import END
from graphwriter.encoders.adapters import TokenGraph
from graphwriter.errors import ConfigError, ModelError
from graphwriter.metrics.likelihood import reference_pairs
from graphwriter.text_model import shift_right, teacher_force

SMALL = {"dim": 16, "heads": 2, "precision": "fp32"}
QUICK = SMALL | {"device": "cpu", "valid": []}
FAMILIES = pytest.mark.parametrize("family", ["t5", "bart"])


def built(backbones, family, few, **settings):
    torch.manual_seed(0)
    model, data = gw.build(few, pretrained=backbones[family], **SMALL | settings)
    return model.eval(), data.batch(range(len(data)))


@FAMILIES
def test_before_training_it_is_the_pretrained_model(backbones, family, few):
    """On ordinary pieces it gives the logits of transformers' own model, adapters and all."""
    import transformers

    model, batch = built(backbones, family, few)
    network = transformers.AutoModelForSeq2SeqLM.from_pretrained(backbones[family]).eval()
    size, own = len(model.codec.words), network.config
    theirs = torch.tensor([own.pad_token_id, 0, own.decoder_start_token_id, own.eos_token_id, *model.codec.piece_ids])
    sequence, texts = batch.sequence.clamp(max=size - 1), batch.targets.clamp(max=size - 1)
    sequence, texts = (ids.masked_fill(ids == 1, 9) for ids in (sequence, texts))
    ours = teacher_force(model, dataclasses.replace(batch, sequence=sequence), texts).log_probs[..., END:size]
    logits = network(
        theirs[sequence], attention_mask=sequence != 0, decoder_input_ids=theirs[shift_right(texts)]
    ).logits
    torch.testing.assert_close(ours.log_softmax(-1), logits[..., theirs[END:]].log_softmax(-1), atol=1e-4, rtol=1e-4)


@FAMILIES
def test_steps_equal_a_whole_text_and_leave_their_state_alone(backbones, family, few):
    model, batch = built(backbones, family, few)
    inputs, whole = shift_right(batch.targets), teacher_force(model, batch).log_probs
    _, state = model.advance(model.start(batch), inputs[:, :3])
    rows = torch.tensor([0, 0, 2, 2])
    for _ in range(2):
        torch.testing.assert_close(model.advance(state, inputs[:, 3:4])[0].log_probs, whole[:, 3:4])
        chosen = model.select(state, rows, torch.tensor([0, 2]))
        torch.testing.assert_close(model.advance(chosen, inputs[rows, 3:5])[0].log_probs, whole[rows, 3:5])


@FAMILIES
def test_texts_survive_their_ids_with_any_name(backbones, family, few):
    model, _ = built(backbones, family, few)
    name = "Łucja Øverås 李"
    texts = [f"{name} was born in Acme Inc.", f"Acme Inc. is the home ({name}) of {name}'s team, and of {name}."]
    example = gw.Example([(name, "home", "Acme Inc.")], references=texts)
    assert [model.codec.text(*pair) for pair in reference_pairs(model, [example])] == texts


def test_a_node_is_the_mean_of_its_positions(backbones, few):
    model, batch = built(backbones, "t5", few[-2:])
    states = torch.randn(*batch.sequence.shape, 3)
    pooled = TokenGraph.of(batch).pool(states)
    for row in range(len(batch)):
        inverses = set((batch.triples[row, batch.triple_mask[row], 1] + 1).tolist())
        for local, node in enumerate(batch.nodes[row, batch.node_mask[row]].tolist()):
            own = (batch.sequence_nodes[row] == local - (node in inverses)) & (batch.sequence[row] != 0)
            torch.testing.assert_close(pooled[node], states[row, own].mean(0))


@FAMILIES
def test_it_learns_to_copy_and_its_folder_is_whole(backbones, family, examples, tmp_path, monkeypatch):
    source = shutil.copytree(backbones[family], tmp_path / "source")
    single = [example for example in examples if len(example.triples) == 1]
    writer = gw.train(single, pretrained=source, out=tmp_path / "run", epochs=15, learning_rate=5e-3, **QUICK)
    graph = [single[0].triples[0]._replace(subject="Łucja Øverås"), single[1].triples[0]]
    texts = [writer.generate(graph[:1], raw=True), writer.generate(graph)]
    assert all("Łucja Øverås" in text for text in texts)
    shutil.rmtree(source)
    loaded = gw.load(tmp_path / "run", device="cpu")
    assert [loaded.generate(graph[:1], raw=True), loaded.generate(graph)] == texts
    gw.train(single, init=tmp_path / "run", epochs=1, device="cpu")
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(ModelError, match=r"needs transformers.*\[pretrained\]"):
        gw.load(tmp_path / "run")


@pytest.mark.parametrize(
    "encoder", ["graph-transformer", "gat", "gcn", "rgcn", lambda d: dgl.nn.SAGEConv(d, d, "mean")]
)
def test_tuning_adapters_changes_no_pretrained_weight(backbones, few, encoder):
    before, _ = built(backbones, "t5", few, encoder=encoder)
    after = gw.train(few, pretrained=backbones["t5"], encoder=encoder, tune="adapters", epochs=3, **QUICK).model
    changed = {name for name, part in after.state_dict().items() if not part.equal(before.state_dict()[name])}
    assert {name.split(".")[0] for name in changed} == {"adapters", "markers", "mention_kinds", "pointer"}
    assert any(".layer." in name for name in changed)


@pytest.mark.parametrize(("family", "objective"), [("t5", "t2t"), ("bart", "mle"), ("t5", "seqgan")])
def test_an_interrupted_run_resumes_to_the_same_weights(backbones, few, tmp_path, family, objective):
    class Crash(gw.Callback):
        def on_step(self, model, step, losses):
            if step == 5:
                raise OSError

    settings = QUICK | {"pretrained": backbones[family], "objective": objective, "epochs": 4, "dropout": 0.1}
    whole = gw.train(few, **settings).model.state_dict()
    with pytest.raises(OSError):
        gw.train(few, out=tmp_path, callbacks=[Crash()], **settings)
    torch.testing.assert_close(gw.train(few, out=tmp_path, resume=True, **settings).model.state_dict(), whole)


def test_a_saved_model_cannot_name_code_to_run(backbones, few, tmp_path):
    writer = gw.train(few, pretrained=backbones["t5"], out=tmp_path, epochs=1, **QUICK)
    saved = json.loads((tmp_path / "vocabulary.json").read_text())
    code = {"auto_map": {"AutoModelForSeq2SeqLM": "own.Model"}, "_name_or_path": str(tmp_path)}
    saved["backbone"]["architecture"] |= code | {"attn_implementation": "no-such-kernel"}
    (tmp_path / "vocabulary.json").write_text(json.dumps(saved))
    (tmp_path / "own.py").write_text("raise SystemExit")
    assert gw.load(tmp_path).n_best(few[0]) == writer.n_best(few[0])


def test_what_cannot_work_is_refused(backbones, few, tmp_path):
    assert not built(backbones, "t5", few, encoder="none")[0].adapters
    for settings, message in [
        ({"pretrained": backbones["bert"]}, "T5 or BART"),
        ({"pretrained": backbones["t5"], "encoder": "lstm"}, "needs a graph encoder"),
        ({"pretrained": backbones["t5"], "encoder": "none", "tune": "adapters"}, "has none"),
        ({"pretrained": backbones["t5"], "delexicalise": True}, "does not apply"),
        ({"encoder": "none"}, "need a pretrained model"),
    ]:
        with pytest.raises(ConfigError, match=message):
            gw.build(few, **settings)
    with pytest.raises(ModelError, match="cannot load the pretrained model"):
        gw.build(few, pretrained=tmp_path)
