"""Writing sentences a word at a time, for a batch at once.

Both ways give [rows, words], padded after the end. Without `cached`, each step reads the whole
text again.
"""

import torch
from torch import Tensor
from torch.nn import functional

from kgrec.explain.eper.consensus import Consensus
from kgrec.explain.eper.corpus import END, FIRST_FEATURE, PAD, START, UNKNOWN
from kgrec.explain.eper.network import Context, Network, Prompt
from kgrec.explain.eper.settings import SENTENCE_WORDS

_NEXT_WORDS = 4
# How far a word's log probability may fall short of the likeliest word's.
_PLAUSIBLE_GAP = 2.0
_FEATURE_WEIGHT = 0.05
_USUAL_PAIRS = 10
# Larger than any merit, so that a sentence breaks a rule only if all of them do.
_PENALTY = 10.0


@torch.no_grad()
def greedy(network: Network, prompt: Prompt, cached: bool, drops_finished: bool) -> Tensor:
    """The paper's way. `drops_finished` changes shapes as it goes, which a CUDA graph can't."""
    _, context = network.encode(prompt)
    texts = prompt.users.new_full((len(prompt.users), SENTENCE_WORDS + 1), PAD)
    texts[:, 0].fill_(START)
    rows = torch.arange(len(texts), device=texts.device)
    for step in range(SENTENCE_WORDS):
        so_far = texts[rows, : step + 1]
        scores, context = _next_scores(network, context, so_far, cached)
        words = scores.argmax(1).masked_fill((so_far == END).any(1), PAD)
        texts[:, step + 1].index_copy_(0, rows, words)
        if drops_finished and (words == END).any():
            going = (words != END).nonzero()[:, 0]
            if not len(going):
                break
            rows, context = rows[going], context.take(going)
    return texts[:, 1:]


@torch.no_grad()
def search(
    network: Network, prompt: Prompt, beliefs: Tensor, consensus: Consensus, cached: bool
) -> Tensor:
    """A beam search for a likely sentence that shares most with what the review would say.

    A sentence's merit is its expected F-measure on pairs of words, plus the chance that it names
    the review's feature by `beliefs`, [rows, features], plus its mean log probability.
    """
    _, context = network.encode(prompt)
    count, asked = len(beliefs), (prompt.users, prompt.items, prompt.features)
    fluency, most_beams = network.settings.fluency, network.settings.beams
    rows = torch.arange(count, device=beliefs.device)[:, None]
    after = network.word_count - FIRST_FEATURE - beliefs.shape[1]
    beliefs = functional.pad(beliefs, (FIRST_FEATURE, after))
    certainty = beliefs.gather(1, prompt.features[:, None])[:, 0]
    must_name = (prompt.features[:, None] != UNKNOWN) & network.settings.reads_feature

    texts = rows.new_full((count, 1, 1), START)
    # For each beam: log probability, expected shared pairs, and the rest of its merit.
    tallies = beliefs.new_zeros(count, 1, 3)
    best, best_merit = rows.new_zeros(count, SENTENCE_WORDS), beliefs.new_full((count,), -torch.inf)
    for length in range(SENTENCE_WORDS + 1):
        beams = texts.shape[1]
        scores, context = _next_scores(network, context, texts.flatten(0, 1), cached)
        odds = scores.log_softmax(1, dtype=torch.float32).view(count, beams, -1)
        floor = odds.amax(2) - _PLAUSIBLE_GAP
        if length:
            owes = must_name & (texts != prompt.features[:, None, None]).all(2)
            faults = owes.float() + (odds[..., END] < floor)
            merit, beam = (
                _merit(tallies, odds[..., END], length, fluency) - _PENALTY * faults
            ).max(1)
            ended = functional.pad(texts[rows[:, 0], beam, 1:], (0, SENTENCE_WORDS - length))
            best = torch.where((merit > best_merit)[:, None], ended, best)
            best_merit = torch.maximum(merit, best_merit)
        if length == SENTENCE_WORDS:
            break

        # No word follows itself, and no pair of words comes twice.
        last = texts[..., -1:]
        repeats = texts[..., 1:].masked_fill(texts[..., :-1] != last, PAD)
        odds.scatter_(2, torch.cat([repeats, last, torch.full_like(last, END)], 2), -torch.inf)
        word_odds, words = odds.topk(_NEXT_WORDS)
        shared = consensus.chances(
            asked, certainty, last.expand_as(words).flatten(1), words.flatten(1)
        )
        is_new = (words[..., None] != texts[:, :, None]).all(3)
        named = beliefs.gather(1, words.flatten(1)).view_as(words) * is_new
        rest = _FEATURE_WEIGHT * named - _PENALTY * (word_odds < floor[..., None])
        gains = torch.stack([word_odds, shared.view_as(words), rest], 3)
        tallies = (tallies[:, :, None] + gains).flatten(1, 2)
        kept = _merit(tallies, 0.0, length + 1, fluency).topk(min(most_beams, tallies.shape[1]))
        parents = kept.indices // _NEXT_WORDS
        tallies = tallies[rows, kept.indices]
        texts = torch.cat([texts[rows, parents], words.flatten(1)[rows, kept.indices, None]], 2)
        context = context.take((rows * beams + parents).flatten())
    return best


def _merit(tallies: Tensor, end_odds: Tensor | float, length: int, fluency: float) -> Tensor:
    odds, shared, rest = tallies.unbind(-1)
    overlap = 2 * shared / (length - 1 + _USUAL_PAIRS)
    return overlap + rest + fluency * (odds + end_odds) / (length + 1)


def _next_scores(
    network: Network, context: Context, texts: Tensor, cached: bool
) -> tuple[Tensor, Context]:
    if cached:
        states, context = network.decode(context, texts, start=texts.shape[1] - 1)
    else:
        states = network.decode(context, texts)[0].view(*texts.shape, -1)[:, -1]
    scores = network.word_scores(states, context.features)[:, : network.word_count]
    for mark in (PAD, START, UNKNOWN):
        scores[:, mark].fill_(-torch.inf)
    return scores, context
