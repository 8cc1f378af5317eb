"""Orders that keep position and side from favouring any style or tone."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypeVar

_T = TypeVar("_T")


def balanced_order(things: Sequence[_T], participant: int) -> list[_T]:
    """A row of Williams' Latin square, by the participant's number from 0.

    In one cycle each thing has each position, and follows each other thing, equally often.
    """
    count = len(things)
    first_row = [(place + 1) // 2 if place % 2 else -place // 2 for place in range(count)]
    # An odd square needs each row's mirror image too.
    shift, is_mirrored = divmod(participant, 2) if count % 2 else (participant, 0)
    row = [things[(start + shift) % count] for start in first_row]
    return row[::-1] if is_mirrored else row


def balanced_pairs(things: Sequence[_T], participant: int) -> list[tuple[_T, _T]]:
    """Every pair once. Each thing is first in about half, and the next person sees the reverse."""
    pairs = [
        (things[a], things[b]) if (a + b) % 2 else (things[b], things[a])
        for a, b in combinations(range(len(things)), 2)
    ]
    cycle = len(pairs) * (1 + len(pairs) % 2)
    # Swapping again with each cycle gives every order both ways round.
    is_swapped = (participant + participant // cycle) % 2
    return [(b, a) if is_swapped else (a, b) for a, b in balanced_order(pairs, participant)]
