"""What a reader should know about a list as a whole."""

from collections.abc import Iterator, Sequence

from kgrec.arrays import Positions
from kgrec.explain.explanation import Explanation
from kgrec.explain.kinds import Counterfactual
from kgrec.explain.why_not import Relaxation
from kgrec.match.person import Person
from kgrec.recsys.ranking import Ranking
from kgrec.templates.phrases import clause, counted, listing, plural, preference_name

DOCUMENTS_UNUSED = "The documents count only for a text. Give one to search by them."
_MOST_RELAXATIONS = 5


def list_notes(
    person: Person, ranking: Ranking, n: int, limited: bool, has_popularity: bool
) -> Iterator[str]:
    if not person.history.positive.any():
        yield _cold_start(person, has_popularity)
    if thinned := len(ranking.thinned):
        what = (
            f"{person.catalogue.noun} was"
            if thinned == 1
            else f"{plural(person.catalogue.noun)} were"
        )
        yield f"{thinned:,} {what} passed over as near-identical to others on the list."
    if ranking.eligible < n:
        yield short_list(person, ranking.eligible, limited)


def short_list(person: Person, eligible: int, limited: bool, *other_conditions: str) -> str:
    conditions = [
        *["be available"] * (not person.catalogue.on_offer.all()),
        *["meet the requirements"] * bool(person.requirements),
        *["be among the candidates"] * limited,
        *["be new to this user"] * bool(len(person.history.items)),
        *other_conditions,
    ]
    noun = person.catalogue.noun
    count = f"Only {eligible:,}" if eligible else "No"
    found = f"{count} {noun if eligible <= 1 else plural(noun)} can be listed"
    if conditions:
        return f"{found}, since each must {listing(conditions)}."
    return f"{found}: that is the whole catalogue."


def unusable_text(has_characters: bool) -> str:
    if has_characters:
        return (
            "No word of the text, stop words and single letters aside, is in any document, so "
            "there is no list. Give a longer text, in the documents' language."
        )
    return "The text is empty, so there is no list. Give a title, an abstract or a description."


def _cold_start(person: Person, has_popularity: bool) -> str:
    lack = "no well-rated item to go by" if len(person.history.items) else "no history to go by"
    if person.wishes:
        return f"With {lack}, the order is by match with the wishes."
    if has_popularity:
        return f"With {lack} and no wishes, the most popular come first."
    return f"With {lack} and no wishes, all score alike. Add a wish to rank them."


def explanation_notes(person: Person, items: Positions) -> Iterator[str]:
    seen = dict(zip(person.history.items.tolist(), person.history.positive.tolist(), strict=True))
    for item in items.tolist():
        if item in seen:
            why = (
                "is already in this user's history"
                if seen[item]
                else "has a low rating from this user"
            )
            yield f"Item {person.catalogue.items[item]} {why}, so it would not be recommended."


def counterfactual_notes(found: Sequence[Explanation], n: int) -> tuple[str, ...]:
    if all(any(isinstance(r, Counterfactual) for r in each.reasons) for each in found):
        return ()
    return (f"A counterfactual needs an item in the top {n}, and a history or wish to change.",)


def foreign_list(has_scores: bool) -> str:
    if has_scores:
        return "Scores and drivers are the other recommender's. Reasons only say how items fit."
    return "This is another recommender's list. Reasons say how items fit, not why it chose them."


def relaxation_notes(relaxations: Sequence[Relaxation], noun: str) -> Iterator[str]:
    for each in relaxations[:_MOST_RELAXATIONS]:
        dropped = listing([f"“{preference_name(limit)}”" for limit in each.dropped])
        nearest = f" For the nearest, {clause(each.nearest)}." if each.nearest else ""
        yield f"Without {dropped}, {counted(each.count, noun)} could be listed.{nearest}"
