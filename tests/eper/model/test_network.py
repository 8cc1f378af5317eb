import numpy as np
import pytest
import torch

from kgrec.explain.eper.consensus import Consensus
from kgrec.explain.eper.corpus import END, PAD, Lexicon, Review
from kgrec.explain.eper.decoding import greedy, search
from kgrec.explain.eper.losses import as_batch, losses
from kgrec.explain.eper.network import Network, Prompt
from kgrec.explain.eper.settings import ABLATIONS
from tests.eper.made_up import planted_reviews, small

PRESETS = ("default", "paper", "peter+")
REVIEWS = planted_reviews()


def untrained(preset="default", **changes):
    settings = small(preset, **changes)
    lexicon = Lexicon.of(REVIEWS, settings)
    torch.manual_seed(0)
    return Network(settings, lexicon).eval(), lexicon, lexicon.encode(REVIEWS[5::9])


def prompt_of(rows):
    return Prompt._make(map(torch.from_numpy, rows[:5]))


def shuffled(prompt, part):
    return prompt._replace(**{part: getattr(prompt, part).roll(1, 0)})


@pytest.mark.parametrize("part", ["ratings", "features", "titles"])
@pytest.mark.parametrize("masked", [True, False])
def test_only_the_mask_keeps_other_inputs_from_the_rating_and_feature_heads(part, masked):
    network, _, rows = untrained(masked=masked)
    prompt = prompt_of(rows)
    before, after = (network.encode(each)[0] for each in (prompt, shuffled(prompt, part)))
    for head in (network.predict_rating, network.feature_scores):
        assert torch.equal(head(before), head(after)) == masked


@pytest.mark.parametrize("preset", PRESETS)
def test_the_user_and_item_see_each_other_and_need_nothing_else(preset):
    network, _, rows = untrained(preset)
    prompt = prompt_of(rows)
    pair = network.encode(prompt)[0]
    torch.testing.assert_close(pair, network.encode_pair(prompt.users, prompt.items))
    assert not torch.allclose(pair[:, 0], network.encode(shuffled(prompt, "items"))[0][:, 0])
    assert not torch.allclose(pair[:, 1], network.encode(shuffled(prompt, "users"))[0][:, 1])


@pytest.mark.parametrize("part", ["rating", "feature", "title"])
def test_the_text_depends_on_an_input_unless_it_is_ablated(part):
    for changes, depends in (({}, True), (ABLATIONS[part], False)):
        network, _, rows = untrained(**changes)
        prompt, texts = prompt_of(rows), torch.from_numpy(rows.texts)
        before, after = (
            network.decode(network.encode(each)[1], texts)[0]
            for each in (prompt, shuffled(prompt, f"{part}s"))
        )
        assert torch.equal(before, after) != depends


@pytest.mark.parametrize(("part", "head"), [("rating", "rating_head"), ("context", "word_head")])
def test_an_ablated_loss_teaches_its_head_nothing(part, head):
    for changes, learns in (({}, True), (ABLATIONS[f"{part}-loss"], False)):
        network, _, rows = untrained("paper", text_weight=0.0, **changes)
        settings = network.settings
        losses(network, *as_batch(rows, settings, True)).total(settings).backward()
        assert next(getattr(network, head).parameters()).grad.any() == learns


@pytest.mark.parametrize("preset", PRESETS)
def test_decoding_is_causal(preset):
    network, _, rows = untrained(preset)
    prompt, texts = prompt_of(rows), torch.from_numpy(rows.texts)
    other = texts.clone()
    other[:, 3:] = prompt.features[:, None]
    context = network.encode(prompt)[1]
    before, after = (network.decode(context, t)[0].view(*t.shape, -1) for t in (texts, other))
    assert torch.equal(before[:, :3], after[:, :3])
    assert not torch.allclose(before[:, 3], after[:, 3])


@pytest.mark.parametrize("preset", PRESETS)
def test_cached_and_plain_decoding_agree(preset):
    network, lexicon, rows = untrained(preset, tied=False, beams=4)
    prompt, texts = prompt_of(rows), torch.from_numpy(rows.texts)
    context = network.encode(prompt)[1]
    whole = network.decode(context, texts)[0].view(*texts.shape, -1)
    for step in range(texts.shape[1]):
        states, context = network.decode(context, texts[:, : step + 1], start=step)
        torch.testing.assert_close(states, whole[:, step])

    network.word_bias.data[END] = -1
    assert torch.equal(*(greedy(network, prompt, cached, False) for cached in (True, False)))
    consensus = Consensus.of(lexicon, lexicon.encode(REVIEWS))
    beliefs = torch.full((len(texts), 4), 0.25)
    cached, plain = (search(network, prompt, beliefs, consensus, c) for c in (True, False))
    assert torch.equal(cached, plain)


@pytest.mark.parametrize("preset", PRESETS)
def test_leaving_out_padding_changes_no_loss_or_gradient(preset):
    network, _, rows = untrained(preset)
    found = []
    for packed in (True, False):
        network.zero_grad()
        parts = losses(network, *as_batch(rows, network.settings, packed))
        parts.total(network.settings).backward()
        found.append([*parts, *(p.grad for p in network.parameters() if p.grad is not None)])
    torch.testing.assert_close(*found)
    assert len(as_batch(rows, network.settings, True)[-1]) < rows.texts.size / 2


def test_the_losses_are_the_papers_equations():
    network, _, rows = untrained("paper")
    context_losses, text_losses = [], []
    for n in range(len(rows.users)):
        row = rows.take(slice(n, n + 1))
        text = torch.from_numpy(row.texts[row.texts != PAD])
        pair, context = network.encode(prompt_of(row))
        words = network.word_scores(network.decode(context, text[None, :-1])[0]).log_softmax(1)
        text_losses.append(-words[range(len(words)), text[1:]].mean())
        context_losses.append(-network.word_scores(pair[:, 1]).log_softmax(1)[0, text[1:-1]].mean())
    found = losses(network, *as_batch(rows, network.settings, True))
    torch.testing.assert_close(found.context, torch.stack(context_losses).mean())
    torch.testing.assert_close(found.text, torch.stack(text_losses).mean())


def test_consensus_matches_a_worked_example():
    reviews = [
        Review("a", "x", 5, "sound", "great sound great sound"),
        Review("b", "x", 5, "sound", "poor sound"),
        Review("b", "y", 5, "price", "great sound great price"),
    ]
    lexicon = Lexicon.of(reviews, small(least_count=1))
    rows = lexicon.encode(reviews)
    asked = tuple(torch.from_numpy(ids[:1]) for ids in (rows.users, rows.items, rows.features))
    firsts, seconds = (
        torch.tensor([lexicon.word_numbers(words)])
        for words in (["great", "sound"], ["sound", "poor"])
    )
    found = Consensus.of(lexicon, rows).chances(asked, torch.tensor([0.75]), firsts, seconds)
    # Two of all three reviews, one of the feature's two, the user's one, one of the item's two.
    expected = 0.25 * 2 / 13 + 0.75 * 1 / 12 + 0.9 * (1 / 11 + 1 / 12)
    np.testing.assert_allclose(found, [[expected, 0]], rtol=1e-6)
