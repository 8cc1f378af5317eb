"""Time and memory to build from as many documents as the journal paper had. The text is generated.

    python benchmarks/texts_at_scale.py [DOCUMENTS]

A document is 200 made-up words by Zipf's law. Two fifths are stop words, and a fifth are drawn
from its subject's own words. Each of 1,000 venues, of unequal sizes, favours a few subjects.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

import numpy as np
import polars as pl
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

VENUES, SUBJECTS, WORDS = 1000, 200, 300_000
LENGTH, TITLE_LENGTH = 200, 12
BATCH = 10_000


def zipf(random: np.random.Generator, count: int, shape: int | tuple[int, int]) -> np.ndarray:
    """From 0 to `count`, with a chance of about 1 / (rank + 3)."""
    return (3 * (count / 3 + 1) ** random.random(shape) - 3).astype(int)


def generate(file: Path, count: int, seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    letters = random.integers(ord("a"), ord("z") + 1, (WORDS, 8), np.uint8)
    words = pl.Series([*(row.tobytes().decode() for row in letters), *sorted(ENGLISH_STOP_WORDS)])
    own_words = random.integers(1000, WORDS, (SUBJECTS, 2000))
    with file.open("wb") as stream:
        for start in range(0, count, BATCH):
            shape = size, _ = min(BATCH, count - start), LENGTH
            venues = (VENUES * random.random(size) ** 2).astype(int)
            subjects = (venues + zipf(random, 10, size)) % SUBJECTS
            kind = random.random(shape)
            stop_words = WORDS + zipf(random, len(ENGLISH_STOP_WORDS), shape)
            of_subject = own_words[subjects[:, None], zipf(random, 2000, shape)]
            drawn = np.select(
                [kind < 0.4, kind < 0.6], [stop_words, of_subject], zipf(random, WORDS, shape)
            )
            text = words.gather(drawn.ravel()).reshape(shape).arr.to_list()
            columns = {
                "venue": venues,
                "title": text.list.head(TITLE_LENGTH).list.join(" "),
                "abstract": text.list.slice(TITLE_LENGTH).list.join(" "),
            }
            pl.DataFrame(columns).write_csv(stream, include_header=not start)


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 280_000
    with tempfile.TemporaryDirectory() as scratch:
        file, project = Path(scratch) / "generated.csv", Path(scratch) / "project"
        generate(file, count)
        began = perf_counter()
        command = "-m", "kgrec", "build-kg", "--documents", file, "--project", project
        subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(
            f"{count:,} generated documents, {file.stat().st_size / 1e6:,.0f} MB: "
            f"{perf_counter() - began:.0f} s, {used.ru_utime + used.ru_stime:.0f} s of processor "
            f"time, peak memory {used.ru_maxrss * 1024 / 1e9:.1f} GB"
        )
