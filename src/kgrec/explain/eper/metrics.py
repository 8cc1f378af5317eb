"""Text and rating metrics, as PETER computes them. BLEU and ROUGE are percentages."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from statistics import fmean

Tokens = Sequence[str]


def _grams(tokens: Tokens, n: int) -> list[str]:
    return [" ".join(tokens[at : at + n]) for at in range(len(tokens) - n + 1)]


def bleu(references: Sequence[Tokens], outputs: Sequence[Tokens], order: int) -> float:
    """Over the whole corpus, unsmoothed."""
    log_precision = 0.0
    for n in range(1, order + 1):
        matched = sum(
            (Counter(_grams(reference, n)) & Counter(_grams(output, n))).total()
            for reference, output in zip(references, outputs, strict=True)
        )
        if not matched:
            return 0.0
        log_precision += math.log(matched / sum(len(_grams(output, n)) for output in outputs))
    log_brevity = min(1 - sum(map(len, references)) / sum(map(len, outputs)), 0)
    return 100 * math.exp(log_precision / order + log_brevity)


def rouge(references: Sequence[Tokens], outputs: Sequence[Tokens], n: int) -> dict[str, float]:
    """Precision, recall and F on each sentence's set of n-grams, each averaged."""
    scores = []
    for reference, output in zip(references, outputs, strict=True):
        wanted, given = set(_grams(reference, n)), set(_grams(output, n))
        sizes = len(given), len(wanted), (len(given) + len(wanted)) / 2
        scores.append([len(wanted & given) / size if size else 0.0 for size in sizes])
    means = (100 * fmean(column) for column in zip(*scores, strict=True))
    return {f"ROUGE-{n} {part}": mean for part, mean in zip("PRF", means, strict=True)}


def text_metrics(
    references: Sequence[str],
    outputs: Sequence[str],
    true_features: Sequence[str],
    features: Collection[str],
) -> dict[str, float]:
    wanted, given = [text.split() for text in references], [text.split() for text in outputs]
    known, count = set(features), len(outputs)
    lengths = {feature.count(" ") + 1 for feature in known}
    holders = Counter(
        feature
        for tokens in given
        for feature in known.intersection(gram for n in lengths for gram in _grams(tokens, n))
    )
    return {
        "BLEU-1": bleu(wanted, given, 1),
        "BLEU-4": bleu(wanted, given, 4),
        **rouge(wanted, given, 1),
        **rouge(wanted, given, 2),
        "FMR": fmean(
            f" {f} " in f" {text} " for f, text in zip(true_features, outputs, strict=True)
        ),
        "FCR": len(holders) / len(known),
        "DIV": sum(n * (n - 1) for n in holders.values()) / max(count * (count - 1), 1),
        "USR": len(set(outputs)) / count,
    }


def rating_metrics(true: Sequence[float], predicted: Sequence[float]) -> dict[str, float]:
    errors = [guess - rating for rating, guess in zip(true, predicted, strict=True)]
    return {"RMSE": math.sqrt(fmean(e * e for e in errors)), "MAE": fmean(map(abs, errors))}
