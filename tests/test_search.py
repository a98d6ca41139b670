import string

import pytest
import torch

import graphwriter as gw
from graphwriter.codec.batch import collate, pad
from graphwriter.codec.vocabulary import END, PAD, START
from graphwriter.search.beam import beam_search
from graphwriter.search.constraints import WithoutRepeats
from graphwriter.search.sampling import sample
from graphwriter.search.scoring import score_candidates
from graphwriter.text_model import chosen_log_probs, teacher_force


@pytest.mark.parametrize("length_penalty", [0.0, 0.7, 1.0])
@pytest.mark.parametrize("seed", range(5))
def test_a_wide_beam_equals_brute_force(table, rows, seed, length_penalty):
    model = table(4, seed)
    texts = model.texts()
    scores = chosen_log_probs(model.along(texts), texts).sum(1) / (texts != PAD).sum(1) ** length_penalty
    found = beam_search(model, rows(2), beam_size=40, max_length=4, length_penalty=length_penalty)
    best = scores.topk(10)
    torch.testing.assert_close(found.scores[1, :10], best.values)
    assert found.ids[1, :10].tolist() == texts[best.indices].tolist()


@pytest.mark.parametrize("temperature", [1.0, 0.5])
def test_samples_follow_the_distribution(table, rows, temperature):
    model = table(3, 0)
    texts = model.texts()
    expected = chosen_log_probs((model.along(texts) / temperature).log_softmax(-1), texts).sum(1).exp()
    generator = torch.Generator().manual_seed(0)
    drawn = sample(model, rows(20_000), max_length=3, temperature=temperature, generator=generator)
    observed = (drawn[:, None] == texts).all(-1).float().mean(0)
    assert observed.sum() == pytest.approx(1)
    torch.testing.assert_close(observed, expected, atol=0.012, rtol=0)


def test_greedy_takes_the_likeliest_id_at_each_step(trained, few):
    codec = trained.model.codec
    batch = collate(codec, [codec.source(example) for example in few])
    texts = sample(trained.model, batch, max_length=60, temperature=0.0)
    likeliest = teacher_force(trained.model, batch, texts).log_probs.argmax(-1)
    assert ((texts == likeliest) | (texts == PAD)).all()
    assert ((texts == END).sum(1) == 1).all()


def test_beam_scores_are_the_models_likelihoods(trained, few):
    codec = trained.model.codec
    batch = collate(codec, [codec.source(example) for example in few])
    found = beam_search(trained.model, batch, beam_size=3, max_length=60, length_penalty=0.0)
    for rank in range(3):
        texts = found.ids[:, rank]
        expected = chosen_log_probs(teacher_force(trained.model, batch, texts).log_probs, texts).sum(1)
        torch.testing.assert_close(found.scores[:, rank], expected, atol=1e-3, rtol=1e-4)


def test_texts_that_share_sentences_get_the_likelihoods_of_whole_texts(trained, few):
    codec = trained.model.codec
    facts = [[f"{subject} has {value}." for subject, _, value in example.triples] for example in few]
    texts = [[own, own[::-1], [*own, own[0]]][: 2 + index % 2] for index, own in enumerate(facts)]
    for example, own, scored in zip(few, texts, score_candidates(trained.model, few, texts), strict=True):
        source = codec.source(example)
        for text, (log_prob, length) in zip(own, scored, strict=True):
            ids = pad([codec.target(source, source.preprocessed.segment(" ".join(text), fuzzy=False))])
            expected = chosen_log_probs(teacher_force(trained.model, collate(codec, [source]), ids).log_probs, ids)
            assert (log_prob, length) == (pytest.approx(expected.sum().item(), abs=1e-3), ids.numel())


@pytest.mark.parametrize("options", [{"beam_size": 1, "raw": True}, {"beam_size": 4, "raw": True}, {}], ids=str)
def test_a_text_does_not_depend_on_its_batch(trained, few, options):
    assert trained.generate_many(few, **options) == [trained.generate(example, **options) for example in few]


def test_n_best_is_ordered_and_opens_with_the_raw_text(trained, few):
    texts, scores = zip(*trained.n_best(few[-1], 4), strict=True)
    assert texts[0] == trained.generate(few[-1], raw=True)
    assert len(texts) == 4 and list(scores) == sorted(scores, reverse=True)


def test_a_seed_repeats_a_sample(trained, few):
    first, again, other = (trained.generate_many(few, raw=True, sample=True, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_ids_that_would_repeat_a_4_gram_are_forbidden(few, tiny, seed):
    model, data = gw.build(few, **tiny)
    constrained = WithoutRepeats(model.eval(), max_length=30)
    texts = torch.randint(4, 6, (2, 30), generator=torch.Generator().manual_seed(seed)).tolist()
    with torch.no_grad():
        state = constrained.select(constrained.start(data.batch([0])), torch.tensor([0, 0]))
        for step in range(30):
            prediction, state = constrained.advance(state, torch.tensor([[[START, *text][step]] for text in texts]))
            for text, log_probs in zip(texts, prediction.log_probs[:, 0], strict=True):
                repeats = {text[i + 3] for i in range(step - 3) if text[i : i + 3] == text[step - 3 : step]}
                assert {word for word in range(len(model.codec.words)) if log_probs[word] < -500} == repeats


@pytest.mark.parametrize(("lengths", "minimum"), [(range(20, 29), 1), (range(4, 40, 4), 16)])
def test_only_a_beam_has_a_minimum_length_and_only_if_lengths_are_erratic(tiny, tmp_path, lengths, minimum):
    triples, words = [("Ann", "knows", "Bo")], [f"so{letter}" for letter in string.ascii_letters]
    model, _ = gw.build([{"triples": triples, "text": " ".join(words[:length])} for length in lengths], **tiny)
    model.output_bias.data[END] = 50
    model.copy_head.gate.bias.data[:] = -50
    gw.Writer(model).save(tmp_path / "model")
    writer = gw.load(tmp_path / "model", device="cpu")
    searches = [{"beam_size": 4}, {"beam_size": 1}, {"sample": True}]
    assert [len(writer.generate(triples, raw=True, **each).split()) for each in searches] == [minimum, 1, 1]


@pytest.mark.parametrize(("lengths", "loops"), [(range(20, 29), True), (range(4, 40, 4), False)])
def test_greedy_search_cannot_loop_if_lengths_are_erratic(tiny, lengths, loops):
    triples = [("Ann", "knows", "Bo")]
    model, _ = gw.build([{"triples": triples, "text": "so " * length} for length in lengths], **tiny)
    model.output_bias.data[model.codec.words.entries.index("so")] = 50
    model.copy_head.gate.bias.data[:] = -50
    assert ("so " * 5 in gw.Writer(model).generate(triples, raw=True, beam_size=1).lower()) == loops
