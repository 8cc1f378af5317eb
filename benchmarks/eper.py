"""EPER's speed, its quality, and its race with PETER+. It needs only torch, numpy and safetensors.

    KGREC_DATA=... PYTHONPATH=src python benchmarks/eper.py --device auto [speed quality race]

`speed` simulates its data. The others read reviews/amazon-musical/sentences.csv.gz.
"""

import argparse
import csv
import gzip
import os
import statistics
import time
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from kgrec.explain.eper.corpus import END, Review, in_split
from kgrec.explain.eper.model import Model
from kgrec.explain.eper.runtime import Runtime
from kgrec.explain.eper.scoring import score
from kgrec.explain.eper.settings import PRESETS
from kgrec.explain.eper.training import Trainer

SENTENCES = Path(os.environ.get("KGREC_DATA", ".")) / "reviews/amazon-musical/sentences.csv.gz"
AUTHORS_BLEU_4 = 1.66
# PETER+ is stopped once it has had this many times as long as the default took.
RACE_RATIO = 10
PAPER_RECORDS = 143_000


@dataclass
class Stopwatch:
    """Adds up the time inside its `with` blocks."""

    runtime: Runtime
    elapsed: float = 0.0
    processor: float = 0.0

    def __enter__(self):
        self._add(-1)
        return self

    def __exit__(self, *_):
        self._add(1)

    def _add(self, sign):
        if self.runtime.device.type == "cuda":
            torch.cuda.synchronize()
        self.elapsed += sign * time.perf_counter()
        self.processor += sign * time.process_time()

    @property
    def seconds(self):
        """On one thread of a CPU, processor time, which other programs don't add to."""
        is_one_thread = self.runtime.device.type == "cpu" and torch.get_num_threads() == 1
        return self.processor if is_one_thread else self.elapsed

    def __str__(self):
        return f"{self.processor:.2f} s of processor time, {self.elapsed:.2f} s elapsed"


def simulated_clothing(rows=50_000):
    """Random words in the sizes of the paper's Amazon Clothing set, its Table 1."""
    random = np.random.default_rng(0)

    def words(mean):
        return " ".join(f"w{n}" for n in random.integers(20_000, size=1 + random.poisson(mean - 1)))

    titles = [words(7.99) for _ in range(22_919)]
    return [
        Review(f"u{n % 38_764}", f"i{item}", 1 + n % 5, f"w{n % 1162}", words(10.48), titles[item])
        for n, item in enumerate(random.permutation(rows) % len(titles))
    ]


def speed(runtime):
    reviews = simulated_clothing()
    # On a GPU, the timed steps are run four times beforehand, which captures every shape's graph.
    warm_ups, steps, rounds = ([200] * 4, 200, 5) if runtime.device.type == "cuda" else ([2], 6, 1)
    found = {}
    for each in (Runtime.on(runtime.device.type, tuned=False), runtime):
        trainer, name = Trainer(reviews, PRESETS["paper"], each), "tuned" if each.tuned else "plain"
        for warm_up in warm_ups:
            list(islice(trainer.steps(), warm_up))
        with Stopwatch(each) as training:
            list(islice(trainer.steps(), steps))
        records = steps * trainer.settings.batch
        minutes = training.seconds / records * PAPER_RECORDS / 60
        print(f"{name} training of {records} records: {training}; {minutes:.2f} min an epoch")

        # The end mark is barred, so that both write the full length whatever they have learnt.
        model = Model(trainer.network, trainer.lexicon, each)
        model.network.word_bias.data[END] = -torch.inf
        rows = trainer.training.take(slice(rounds * each.decoded_at_once))
        beliefs = model.predict(rows).features
        model.write(rows, beliefs)
        with Stopwatch(each) as writing:
            model.write(rows, beliefs)
        print(f"{name} generation of {len(beliefs)} sentences: {writing}")
        found[name] = np.array([training.seconds, writing.seconds])
    print(
        "Training {:.1f} and generation {:.1f} times as fast".format(
            *found["plain"] / found["tuned"]
        )
    )


def read_sentences():
    with gzip.open(SENTENCES, "rt", encoding="utf-8") as file:
        return [
            Review(user, item, float(rating), feature, sentence, split=split)
            for user, item, rating, feature, sentence, split in islice(csv.reader(file), 1, None)
        ]


def quality(runtime):
    reviews, runs = read_sentences(), {}
    for seed in range(3):
        with Stopwatch(runtime) as training:
            trainer = Trainer(reviews, replace(PRESETS["default"], seed=seed), runtime)
            while not trainer.is_finished:
                trainer.run_epoch()
        print(f"seed {seed}: {len(trainer.history)} epochs, {training}")
        model = trainer.best_model()
        greedy = Model(model.network, model.lexicon, runtime, model.blend)
        for name, each in (("search", model), ("greedy", greedy)):
            for given in (True, False):
                setting = f"{name}, {'true' if given else 'no'} feature"
                scored = score(each, in_split(reviews, "test"), given)
                runs.setdefault(setting, []).append(scored.metrics)
    for setting, seeds in runs.items():
        print(f"{setting}: mean ± standard deviation (lowest to highest)")
        for metric in seeds[0]:
            figures = [metrics[metric] for metrics in seeds]
            spread = f"{statistics.stdev(figures):.3f} ({min(figures):.3f} to {max(figures):.3f})"
            print(f"  {metric:10} {statistics.fmean(figures):.3f} ± {spread}")


def race(runtime):
    """Training time until BLEU-4 on the validation rows, given the feature, is the authors'."""
    reviews, limit = read_sentences(), float("inf")
    for preset in ("default", "peter+"):
        with Stopwatch(runtime) as training:
            trainer = Trainer(reviews, PRESETS[preset], runtime)
        bleu = 0.0
        while bleu < AUTHORS_BLEU_4 and not trainer.is_finished and training.seconds < limit:
            with training:
                trainer.run_epoch()
                model = trainer.best_model()
            bleu = score(model, in_split(reviews, "valid"), True).metrics["BLEU-4"]
            print(f"{preset}, epoch {len(trainer.history)}: BLEU-4 {bleu:.2f}, {training}")
        verdict = "reached" if bleu >= AUTHORS_BLEU_4 else "had not reached"
        print(f"{preset} {verdict} {AUTHORS_BLEU_4} after {training}")
        limit = RACE_RATIO * training.seconds


def main():
    parts = {part.__name__: part for part in (speed, quality, race)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}")
    parser.add_argument("--device", default="auto", choices=("auto", "cpu", "cuda"))
    arguments = parser.parse_args()
    runtime = Runtime.on(arguments.device)
    is_gpu = runtime.device.type == "cuda"
    where = torch.cuda.get_device_name() if is_gpu else f"{torch.get_num_threads()} CPU threads"
    print(f"torch {torch.__version__} on {where}, bfloat16 {'on' if runtime.bfloat16 else 'off'}")
    for name in arguments.parts or parts:
        if name not in parts:
            parser.error(f"there is no part {name!r}")
        if name == "speed" or SENTENCES.exists():
            parts[name](runtime)
        else:
            print(f"{name} is skipped: there is no {SENTENCES}. Set KGREC_DATA.")


if __name__ == "__main__":
    main()
