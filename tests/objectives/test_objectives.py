import copy
import json
from collections import Counter
from types import SimpleNamespace

import pytest
import torch

import graphwriter as gw
from graphwriter.codec.vocabulary import END, PAD
from graphwriter.errors import ConfigError, TrainingError
from graphwriter.objectives import OBJECTIVES, CoT, Objective, SeqGAN, likelihood_loss
from graphwriter.objectives.base import own_samples
from graphwriter.objectives.discriminator import Discriminator
from graphwriter.objectives.losses import (
    inverse_kl,
    penalise_repeats,
    thin_tail,
    token_mean,
    weigh_by_tokens,
    with_same_ending,
)
from graphwriter.search.sampling import sample
from graphwriter.text_model import chosen_log_probs, teacher_force
from graphwriter.training.trainer import Trainer


def gradient(value, model):
    return torch.autograd.grad(value, model.logits, retain_graph=True)[0]


def expected_estimate(generator, judger, kind):
    """The estimator's exact mean over batches of two texts, the smallest that has a baseline."""
    texts = generator.texts()
    chances = chosen_log_probs(generator.along(texts), texts).sum(1).exp().detach()
    total = 0
    for pair in torch.cartesian_prod(*[torch.arange(len(texts))] * 2):
        drawn = texts[pair]
        values = inverse_kl(generator.along(drawn), judger.along(drawn).detach(), drawn, gradient=kind)
        total = total + chances[pair].prod() * values.mean()
    return total


@pytest.mark.parametrize("seed", range(2))
def test_the_sequence_gradient_is_that_of_the_exact_kl(table, seed):
    generator, judger = table(3, seed), table(3, seed + 10)
    texts = generator.texts()
    own, judged = (chosen_log_probs(model.along(texts), texts).sum(1) for model in (generator, judger))
    exact = (own.exp() * (own - judged)).sum()
    estimate = expected_estimate(generator, judger, "sequence")
    torch.testing.assert_close(estimate, exact)
    torch.testing.assert_close(gradient(estimate, generator), gradient(exact, generator))


@pytest.mark.parametrize("kind", ["step", "discounted"])
def test_the_default_gradient_is_that_of_each_prefixs_kl_weighted_by_its_chance(table, kind):
    generator, judger = table(3, 0), table(3, 10)

    def from_prefix(state, depth):
        own, judged = (model.logits[state].log_softmax(-1) for model in (generator, judger))
        later = (own[word].exp().detach() * from_prefix(3 * state + word, depth + 1) for word in (1, 2) if depth < 2)
        return (own.exp() * (own - judged)).sum() + sum(later)

    estimate = expected_estimate(generator, judger, kind)
    torch.testing.assert_close(gradient(estimate, generator), gradient(from_prefix(0, 0), generator))


def test_without_its_discount_the_discounted_gradient_is_that_of_the_kl_per_token(table):
    generator, judger = table(3, 0), table(3, 10)
    texts = generator.texts()
    own, judged = (chosen_log_probs(model.along(texts), texts).sum(1) for model in (generator, judger))
    exact = (own.exp() * (own - judged)).sum() / (own.exp() * (texts != PAD).sum(1)).sum()
    drawn = texts.repeat_interleave((50_000 * own.exp()).round().long(), dim=0)
    values = inverse_kl(
        generator.along(drawn), judger.along(drawn).detach(), drawn, gradient="discounted", discount=1.0
    )
    estimate = values.sum() / (drawn != PAD).sum()
    torch.testing.assert_close(gradient(estimate, generator), gradient(exact, generator), atol=2e-4, rtol=0)


@pytest.mark.parametrize("kind", ["step", "sequence", "discounted"])
def test_mle_spreads_over_two_modes_and_t2t_picks_one(table, rows, kind):
    """The data is "a a" or "b b". The generator draws both words from one distribution, so cannot be both."""
    a, b = table.WORDS
    judger = table(2, 0)
    judger.logits.data[:3] = torch.tensor([[-20.0, 0.2, 0], [-20, 5, 0], [-20, 0, 5]])
    references = torch.tensor([[a, a], [b, b]])

    def chance_of_a(loss):
        torch.manual_seed(0)
        generator, lean = table(2, 0), torch.tensor(0.1, requires_grad=True)
        del generator.logits
        optimiser = torch.optim.Adam([lean], lr=0.1)
        for _ in range(100):
            generator.logits = torch.stack([torch.tensor(-20.0), lean, -lean]).expand(9, 3)
            optimiser.zero_grad()
            loss(generator).backward()
            optimiser.step()
        return (2 * lean).sigmoid().item()

    def t2t(generator):
        texts = sample(generator, rows(64), max_length=2)
        judged = judger.along(texts).detach()
        return inverse_kl(generator.along(texts), judged, texts, gradient=kind, discount=0.95).mean()

    assert chance_of_a(lambda g: -chosen_log_probs(g.along(references), references).sum()) == pytest.approx(
        0.5, abs=0.02
    )
    assert chance_of_a(t2t) > 0.85


@pytest.mark.parametrize("name", ["t2t", "cot", "seqgan"])
def test_each_phase_changes_only_its_own_module(few, tiny, name):
    generator, data = gw.build(few, **tiny)
    objective = OBJECTIVES[name]()
    objective.setup(generator)
    trainer = Trainer(generator, objective, data)
    phases = objective.phases(generator, epoch=2, step=0)
    assert [phase.module for phase in phases] == [objective.helper, generator]
    for phase in phases:
        before = {module: copy.deepcopy(module.state_dict()) for module in (generator, objective.helper)}
        trainer.update(phase, data.batch([0, 1, 5]), rate=0.01)
        for module, weights in before.items():
            is_same = all(torch.equal(weights[key], value) for key, value in module.state_dict().items())
            assert is_same == (module is not phase.module)
            assert all(parameter.grad is None for parameter in module.parameters())


def test_batches_of_one_length_bias_a_mean_per_token_until_they_are_weighed(table):
    """Half of the texts are empty and half are "a a", and the model's first step is already right."""
    model, (a, _) = table(3, 0), table.WORDS
    model.logits.data[0] = torch.tensor([0.0, 0, -20])
    plain = weighed = 0
    for texts in (torch.tensor([[END]]), torch.tensor([[a, a, END]])):
        loss = -token_mean(chosen_log_probs(model.along(texts), texts), texts)
        plain, weighed = plain + loss, weighed + weigh_by_tokens(loss, SimpleNamespace(targets=texts), most=10)
    assert weighed == plain
    assert gradient(plain, model)[0, 0].item() == pytest.approx(-1 / 3)
    assert gradient(weighed, model)[0, 0].item() == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_repeats_are_penalised_as_counting_4_grams_says(seed):
    def grams(ids):
        return Counter(zip(*(([PAD] * 3 + ids)[start:] for start in range(4)), strict=False))

    random = torch.Generator().manual_seed(seed)
    texts, references = (torch.randint(4, 6, (2, steps), generator=random) for steps in (40, 25))
    expected = torch.zeros(2, 40, 6)
    for row, (text, reference) in enumerate(zip(texts.tolist(), references.tolist(), strict=True)):
        for step in range(40):
            for word in (4, 5):
                longer = [*text[:step], word]
                gram = tuple(([PAD] * 3 + longer)[-4:])
                expected[row, step, word] = -1.5 * max(0, grams(longer)[gram] - max(1, grams(reference)[gram]))
    assert expected.any()
    torch.testing.assert_close(penalise_repeats(torch.zeros(2, 40, 6), texts, references, penalty=1.5), expected)


def test_a_cutoff_thins_the_tail_and_keeps_the_ratios_above_it():
    probabilities = torch.tensor([0.5, 0.25, 0.125, 0.0625, 0.0625])
    expected = torch.tensor([0.5, 0.25, 0.125, 0.0625 / 8, 0.0625 / 8])
    torch.testing.assert_close(thin_tail(probabilities.log(), cutoff=0.25).exp(), expected)


def test_a_generator_that_cannot_match_its_judger_ends_early_unless_its_length_is_kept():
    """It can learn only when to end. Its words are wrong for good, and the thinned judger would end more often too."""
    judged = torch.tensor([0.0, 0, 0, 0.3, 0.6, 0.05, 0.05]).clamp(min=1e-20).log()[None, None]
    thinned = thin_tail(judged, cutoff=0.25)

    def learned_chance_of_ending(target):
        ending = torch.zeros(1, requires_grad=True)
        for _ in range(200):
            log_probs = torch.cat([torch.full((END,), -50.0), ending, torch.zeros(3)]).log_softmax(0)[None, None]
            loss = inverse_kl(log_probs, target(log_probs.detach()), torch.tensor([[END]]), gradient="step")
            ending.data -= torch.autograd.grad(loss.sum(), ending)[0]
        return log_probs[0, 0, END].exp().item()

    assert learned_chance_of_ending(lambda _: thinned.log_softmax(-1)) > 0.8
    assert learned_chance_of_ending(lambda own: with_same_ending(thinned, judged, own)) == pytest.approx(0.3, abs=1e-3)


def test_the_papers_settings_leave_the_plain_kl_to_the_judger(few, tiny):
    generator, data = gw.build(few, likelihood_weight=0, judger_cutoff=0, repeat_penalty=0, keep_length=False, **tiny)
    batch, objective = data.batch([0, 3, 6]), OBJECTIVES["t2t"]()
    objective.setup(generator.eval())
    torch.manual_seed(0)
    loss = objective.eval().loss(generator, batch)
    torch.manual_seed(0)
    texts = own_samples(generator, batch)
    own, judged = (teacher_force(model, batch, texts).log_probs for model in (generator, objective.helper))
    divergences = torch.nn.functional.kl_div(judged, own, log_target=True, reduction="none").sum(-1)
    torch.testing.assert_close(loss, divergences[texts != PAD].mean())


def test_g_and_m_set_the_ratio_of_updates(few, tiny):
    generator, _ = gw.build(few, generator_steps=3, helper_steps=2, **tiny)
    objective = OBJECTIVES["t2t"]()
    objective.setup(generator)
    names = [phase.name for step in range(6) for phase in objective.phases(generator, epoch=2, step=step)]
    assert (names.count("guided"), names.count("helper")) == (6, 4)


def test_helpers_have_the_width_asked_for(few, tiny):
    generator, _ = gw.build(few, judger_scale=1.5, **tiny)
    for objective, dim in ((OBJECTIVES["t2t"](), 24), (CoT(), 32)):
        objective.setup(generator)
        assert objective.helper.config.dim == dim


def test_a_saved_judger_is_fixed_and_must_share_the_vocabulary(few, examples, tiny, tmp_path):
    gw.train(few, out=tmp_path / "judger", epochs=1, **tiny | {"dim": 24})
    settings = tiny | {"objective": "t2t", "judger": tmp_path / "judger", "epochs": 1, "pretrain_epochs": 0}
    gw.train(few, out=tmp_path / "run", **settings)
    assert json.loads((tmp_path / "run" / "metrics.jsonl").read_text()).keys() == {
        "epoch",
        "guided",
        "seconds",
    }
    with pytest.raises(ConfigError, match="other vocabularies"):
        gw.train(examples[:30], **settings)


def test_seqgan_values_a_prefix_by_its_completions(few, tiny):
    """With a discriminator that sees only the first word, every completion earns what the text does."""
    generator, data = gw.build(few, **tiny)
    batch, objective = data.batch([0, 3, 6]), SeqGAN()
    objective.helper = lambda batch, texts: texts[:, 0] / 50
    rewards = objective.rewards(generator.eval(), batch, batch.targets)
    torch.testing.assert_close(rewards, (batch.targets[:, :1] / 50).sigmoid().expand_as(rewards))


@pytest.mark.parametrize("preset", ["default", "seq2seq", "pointer-generator"])
def test_a_verdict_depends_on_neither_padding_nor_the_other_texts(few, tiny, preset):
    generator, data = gw.build(few, preset=preset, **tiny)
    discriminator, items = Discriminator(generator), [0, 4, len(data) - 1]
    batch = data.batch(items)
    together = discriminator(batch, torch.nn.functional.pad(batch.targets, (0, 5)).repeat_interleave(2, dim=0))
    alone = torch.cat([discriminator(one, one.targets) for one in (data.batch([item]) for item in items)])
    torch.testing.assert_close(together, alone.repeat_interleave(2))


@pytest.mark.parametrize("preset", ["default", "seq2seq"])
def test_the_discriminator_learns_that_a_name_was_swapped_for_another(examples, tiny, preset):
    torch.manual_seed(0)
    generator, data = gw.build(examples[::2], preset=preset, **tiny)
    discriminator, size = Discriminator(generator), len(generator.codec.words)
    placeholders = torch.tensor(list(generator.codec.placeholder_ids.values()), dtype=torch.long)

    def margins(batch):
        is_name = (batch.targets >= size) | torch.isin(batch.targets, placeholders)
        first = batch.targets.gather(1, is_name.byte().argmax(1, keepdim=True))
        return torch.cat(
            [discriminator(batch, batch.targets), -discriminator(batch, first.where(is_name, batch.targets))]
        )

    seen, held_out = data.batch(range(0, len(data), 4)), data.batch(range(2, len(data), 4))
    optimiser = torch.optim.Adam(discriminator.parameters(), lr=0.01)
    for _ in range(30):
        optimiser.zero_grad()
        torch.nn.functional.softplus(-margins(seen)).mean().backward()
        optimiser.step()
    assert (margins(held_out) > 0).float().mean() > 0.9


def test_seqgan_logs_its_accuracy_on_references_and_samples_alike(few, tiny, tmp_path, monkeypatch):
    def accuracy(name, verdict):
        monkeypatch.setattr(Discriminator, "forward", lambda self, batch, texts: verdict(batch, texts))
        gw.train(few[:2], valid=few[2:5], out=tmp_path / name, objective="seqgan", epochs=1, **tiny)
        return json.loads((tmp_path / name / "metrics.jsonl").read_text())["valid_discriminator_accuracy"]

    assert accuracy("trusting", lambda batch, texts: torch.ones(len(texts))) == 0.5
    assert accuracy("perfect", lambda batch, texts: torch.full([len(texts)], 1 if texts is batch.targets else -1)) == 1


def test_a_run_whose_helper_had_other_weights_is_refused(few, tiny, tmp_path, monkeypatch):
    def stop(model):
        if next(epochs):
            raise KeyboardInterrupt
        return {}

    epochs, settings = iter(range(2)), tiny | {"objective": "seqgan", "epochs": 2, "valid": few[:1], "out": tmp_path}
    with pytest.raises(KeyboardInterrupt):
        gw.train(few[:2], monitor=stop, **settings)
    monkeypatch.setattr("graphwriter.objectives.seqgan.Discriminator", lambda generator: torch.nn.Linear(1, 1))
    with pytest.raises(TrainingError, match="other helper models"):
        gw.train(few[:2], resume=True, **settings)


def test_smoothed_likelihood_equals_torchs_cross_entropy(few, tiny):
    model, data = gw.build(few, preset="seq2seq", label_smoothing=0.2, **tiny)
    batch = data.batch(range(6))
    log_probs = teacher_force(model.eval(), batch).log_probs.transpose(1, 2)
    expected = torch.nn.functional.cross_entropy(log_probs, batch.targets, ignore_index=PAD, label_smoothing=0.2)
    torch.testing.assert_close(likelihood_loss(model, batch), expected)


def test_smoothing_spares_the_slots_and_has_the_gradient_of_a_dense_target(few, tiny):
    model, data = gw.build(few, label_smoothing=0.2, **tiny)
    batch, words = data.batch(range(6)), len(model.codec.words)
    log_probs = teacher_force(model.eval(), batch).log_probs
    target = 0.8 * torch.nn.functional.one_hot(batch.targets, log_probs.shape[-1])
    target[..., :words] += 0.2 / words
    losses = likelihood_loss(model, batch), -(target * log_probs).sum(-1)[batch.targets != PAD].mean()
    torch.testing.assert_close(*((loss, torch.autograd.grad(loss, list(model.parameters()))) for loss in losses))


def test_an_objective_of_ones_own(few, tiny):
    class EndAtOnce(Objective):
        def loss(self, generator, batch):
            return -teacher_force(generator, batch).log_probs[..., END].mean()

    writer = gw.train(few, objective=EndAtOnce(), epochs=15, learning_rate=0.05, **tiny)
    assert len(writer.generate(few[-1], raw=True, beam_size=1, max_length=9).split(" ")) <= 4
