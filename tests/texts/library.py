"""Made-up documents whose subjects are planted, so that the right answers are known."""

import numpy as np
import polars as pl

# Every word is its own lemma and no stop word, so a test can count terms by splitting.
SUBJECTS = {
    "sky": ["comet", "orbit", "planet", "galaxy", "telescope", "nebula", "eclipse", "meteor"],
    "sea": ["coral", "whale", "tide", "reef", "plankton", "harbour", "salmon", "lagoon"],
    "soil": ["wheat", "barley", "harvest", "tractor", "compost", "orchard", "pasture", "seed"],
}
GENERAL = ["study", "result", "method", "sample", "model", "effect"]
VENUES = {
    "astro": ["sky"],
    "marine": ["sea"],
    "farm": ["soil"],
    "earth": ["sea", "soil"],
    "science": ["sky", "sea", "soil"],
}
ITEMS = """\
venue,title,fee,access
astro,Astro Letters,2000,closed
marine,Marine Reports,900,open
farm,Farm Review,500,open
earth,Earth Journal,1500,closed
science,General Science,300,open
silent,No Papers Yet,0,open
"""


def documents(per_venue=24, seed=0):
    random, rows = np.random.default_rng(seed), []
    for venue, subjects in VENUES.items():
        for n in range(per_venue):
            subject = subjects[n % len(subjects)]
            title, *body = (
                " ".join(random.choice(words, random.integers(3, 9)))
                for words in (SUBJECTS[subject], SUBJECTS[subject], GENERAL)
            )
            rows.append((f"{venue}-{n}", venue, title, " of the ".join(body) + ".", subject))
    return pl.DataFrame(rows, ["article_id", "venue", "title", "abstract", "subject"], orient="row")
