import math
from collections import Counter

import numpy as np
import pytest

from kgrec import KgrecError
from kgrec.explain.styles.content import relative_entropy
from kgrec.explain.styles.styles import STYLE_NAMES

FILMS = """\
id,title,genre,director,country,description
a,Alpha,Crime,Lee,US,A heist in a casino goes wrong
b,Beta,Crime,Roy,US,A quiet village hides a thief
c,Gamma,Crime,Lee,US,"A casino, a casino boss and no heist"
d,Delta,Drama,Kim,US,A village wedding
e,Epsilon,Drama,Kim,FR,A long wedding
f,Zeta,Crime,Ito,US,A thief retires
"""
CROWD = "".join(f"p{n},a\np{n},c\n" for n in range(6)) + "q,d\nq,e\nq,b\n"
LOG = f"user_id,item_id\nme,a\nme,e\n{CROWD}"


def sentences(project, item, style, user="me"):
    return project.explain(item, user, style=style, model="most-popular")[0].explanation.sentences


def test_relative_entropy_on_a_worked_example():
    assert relative_entropy(0.75, 0.25) == pytest.approx(0.5 * math.log(3))
    assert relative_entropy(1, 0.25) == pytest.approx(math.log(4))


def test_content_names_only_what_the_user_favours(build):
    project = build(items=FILMS, interactions=LOG)
    assert (
        sentences(project, "c", "content")[0]
        == "Its director is Lee, like 1 of the 2 items you interacted with, "
        "against 33% of the catalogue."
    )
    # Crime and US have the highest relative entropy, but only because this user avoids them.
    assert sentences(project, "f", "content")[0] == "No reason of this style holds for it."
    assert sentences(project, "f", "content-nonpersonal")[0] == "Its country is US."
    drawn = {sentences(project, "f", "content-random", user)[0] for user in project.users}
    assert len(drawn) > 1


def test_social_styles_need_five_people_and_claim_no_liking_without_ratings(build):
    project = build(items=FILMS, interactions=LOG)
    assert (
        sentences(project, "c", "user-based")[0]
        == "Of the 7 people whose taste is most like yours, 6 interacted with it."
    )
    assert (
        sentences(project, "c", "popularity")[0]
        == "6 people have interacted with it, which puts it in the top 34%."
    )
    assert sentences(project, "c", "item-based")[0].startswith(
        "Going by other people's choices, it is like Alpha, which you interacted with. "
        "As with that one, its director is Lee"
    )
    for style in ("user-based", "popularity"):
        assert sentences(project, "d", style)[0] == "No reason of this style holds for it."


def test_user_and_item_based_follow_the_papers_formulas(market):
    artefacts = market._open()[0]
    log, model, snapshot = (
        artefacts.snapshot.interactions,
        artefacts.rating_factors(),
        artefacts.snapshot,
    )
    me = snapshot.users.position("u2")

    def cosine(first, second):
        return first @ second / np.linalg.norm(first) / np.linalg.norm(second)

    factors = [model.user(log.history(user))[:-1] for user in range(log.user_count)]
    near = [u for u in range(log.user_count) if u != me and cosine(factors[u], factors[me]) > 0]
    liked = [past for past in log.history(me).positives if log.popularity[past] >= 5]
    checked = Counter()
    for by_users, by_item in zip(
        *(market.recommend("u2", style=s) for s in ("user-based", "item-based")), strict=True
    ):
        item = snapshot.catalogue.items.position(by_users.item_id)
        ratings = log.ratings[(log.items == item) & np.isin(log.users, near)]
        if (reason := by_users.explanation.reasons[0]).kind == "user-based":
            assert (reason.among, reason.met, reason.liked) == (
                len(near),
                len(ratings),
                (ratings > 3).sum(),
            )
        checked[reason.kind] += 1
        if (reason := by_item.explanation.reasons[0]).kind == "item-based":
            nearest = max(
                liked, key=lambda past: cosine(model.items[past, :-1], model.items[item, :-1])
            )
            assert reason.past.item_id == snapshot.catalogue.items[nearest]
        checked[reason.kind] += 1
    assert min(checked["user-based"], checked["item-based"]) >= 3


def test_the_hybrid_draws_three_types_by_the_papers_weights(build):
    reviews = (
        "user_id,item_id,text\np0,c,Gripping from start to end\np1,c,So gripping. Not funny\n"
        "p2,c,Never funny but a witty script\n"
    )
    log = LOG + "".join(f"v{n},a\n" for n in range(400))
    project = build(items=FILMS, interactions=log, reviews=reviews)
    shares = {}
    for form in ("self", "peer"):
        lists = project.recommend_all(
            candidates=["c"], style=f"hybrid-{form}", model="most-popular"
        )
        said = [
            [
                s
                for r, s in zip(item.explanation.reasons, item.explanation.sentences, strict=True)
                if not r.is_downside
            ]
            for result in lists
            for item in result
        ]
        assert {len(each) for each in said} == {3}
        shares[form] = Counter(sentence for each in said for sentence in each)
    genre, feel = "Its genre is Crime.", "A word that stands out in its reviews: gripping."
    assert shares["self"][genre] > 1.3 * shares["self"][feel]
    assert shares["peer"][feel] > 1.1 * shares["peer"][genre]
    assert (
        shares["peer"]["Words that stand out in its description: casino and boss."]
        > shares["peer"][feel]
    )


@pytest.mark.parametrize("style", STYLE_NAMES)
def test_every_style_keeps_the_list_and_the_trade_offs(market, style):
    usual, styled = (
        market.recommend("u1", wish="price<=3000", style=name) for name in ("default", style)
    )
    for first, second in zip(usual, styled, strict=True):
        assert (first.item_id, first.score) == (second.item_id, second.score)
        assert [r for r in first.explanation.reasons if r.is_downside] == [
            r for r in second.explanation.reasons if r.is_downside
        ]


def test_a_mistyped_style(cars):
    with pytest.raises(KgrecError, match="Did you mean 'user-based'"):
        cars.recommend(style="userbased")


def test_the_hybrid_says_nothing_twice(build):
    items = "id,title,genre,description\n" + "".join(
        f"{n},Film {n},{'Crime' if n < 3 else f'Other{n}'},A crime story\n" for n in range(10)
    )
    project = build(items=items, interactions="user_id,item_id\nme,0\n")
    said = sentences(project, "1", "hybrid-peer")
    assert " ".join(said).lower().count("crime") == 1
