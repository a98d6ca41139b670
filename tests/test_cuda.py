"""A GPU must give the CPU's results."""

import copy
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

import graphwriter as gw
from graphwriter.config import PRESETS
from graphwriter.objectives import OBJECTIVES, likelihood_loss

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
VARIANTS = [{"preset": preset} for preset in PRESETS]
VARIANTS += [{"pretrained": "t5"}, {"pretrained": "bart", "encoder": "gat"}, {"label_embeddings": "bert"}]
VARIANTS += [
    {"encoder": "gat"},
    {"encoder": "gcn"},
    {"encoder": "rgcn"},
    {"encoder": "transformer", "decoder": "transformer"},
]


@pytest.fixture(autouse=True)
def full_precision():
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        yield


@pytest.fixture(params=VARIANTS, ids=str)
def variant(request):
    folders = request.param.keys() & {"pretrained", "label_embeddings"}
    return request.param | {name: request.getfixturevalue("backbones")[request.param[name]] for name in folders}


def test_loss_and_gradients(few, tiny, variant):
    model, data = gw.build(few, **tiny | variant | {"dropout": 0.0})
    batch, results = data.batch(range(len(data))), []
    for each in (model, copy.deepcopy(model).cuda()):
        loss = likelihood_loss(each, batch.to(each.device))
        loss.backward()
        results.append([loss, *(p.grad for p in each.parameters() if p.grad is not None)])
    torch.testing.assert_close(*results, check_device=False, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(
    "options", [{}, {"raw": True}, {"raw": True, "beam_size": 1}, {"raw": True, "sample": True, "seed": 0}], ids=str
)
def test_texts(trained, trained_folder, few, options):
    assert gw.load(trained_folder, device="cuda").generate_many(few, **options) == trained.generate_many(few, **options)


@pytest.mark.parametrize("objective", list(OBJECTIVES))
def test_a_model_trained_on_the_gpu_loads_on_the_cpu(few, tiny, tmp_path, objective):
    settings = tiny | {"precision": "auto", "objective": objective, "epochs": 2, "pretrain_epochs": 1}
    writer = gw.train(few, valid=few, out=tmp_path, device="cuda", **settings)
    loaded = gw.load(tmp_path, device="cpu")
    torch.testing.assert_close(loaded.model.state_dict(), writer.model.state_dict(), check_device=False)
    assert writer.generate(few[0], sample=True, seed=0)


def test_every_model_trains_by_t2t_and_searches_as_on_the_cpu(few, tiny, tmp_path, variant):
    settings = tiny | variant | {"precision": "auto", "objective": "t2t", "epochs": 2, "pretrain_epochs": 1}
    writer = gw.train(few, valid=few, out=tmp_path, device="cuda", **settings)
    scores = [[score for _, score in each.n_best(few[-1])] for each in (writer, gw.load(tmp_path, device="cpu"))]
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_one_model_serves_several_threads(few):
    writer = gw.load(device="cuda")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(writer.generate, few * 4)) == [writer.generate(example) for example in few * 4]


def test_recordings_share_their_memory(trained_folder, few):
    writer, reserved = gw.load(trained_folder, device="cuda"), []
    for _ in range(30):
        writer.generate_many(few, raw=True)
        reserved.append(torch.cuda.memory_reserved())
    assert reserved[-1] == reserved[5]
