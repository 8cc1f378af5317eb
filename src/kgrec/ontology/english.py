"""Short lists of English words, for reading text without a parser."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


DETERMINERS = word_set("a an the its this these those their my your his her our")
COPULAS = word_set("is are was were isn't aren't wasn't seems seem feels feel")
INTENSIFIERS = word_set("very so too really quite pretty extremely fairly rather")
LINKS = word_set(
    "and or but of for with to from at by as than that which because if when into without"
)
FUNCTION_WORDS = (
    DETERMINERS
    | COPULAS
    | INTENSIFIERS
    | LINKS
    | word_set(
        """about after again all almost also always am another any anyone anything around back be
        been before being between bit both can can't could couple day days did didn't do does
        doesn't don't down each either else end enough even ever every everyone everything fact far
        few first get gets go got had half has have he here him how i i'd i'll i'm i've in it it's
        itself just kind last least less like little lot lots made make makes many matter may me
        might minutes month months more most much must need never new next no none not nothing now
        off old on once one ones only other others out over own part past place plus point reason
        rest right same second she should since some someone something sort still stuff such that's
        them then there they they're thing things though three through time times top two type under
        until up us use used way ways we week weeks well what where while who whole why will won't
        would year years yes yet you"""
    )
)
PRAISE = word_set(
    """affordable amazing appealing awesome bargain beautiful best better brilliant charming
    clever comfortable compelling decent delightful durable easy effective engaging enjoyable
    entertaining excellent exciting fair fantastic fine flawless fun funny generous good gorgeous
    great happy impressive love loved lovely loves masterpiece nice outstanding perfect perfectly
    pleasant pleased powerful recommend reliable remarkable rich roomy satisfied satisfying smart
    smooth solid spacious strong sturdy superb terrific witty wonderful"""
)
BLAME = word_set(
    """annoying awful awkward bad bland boring broke broken clumsy cramped defective disappointed
    disappointing disappointment dreadful dull fails failed failure flawed flimsy harsh hate
    horrible junk lacking lacks lame mediocre mess noisy overpriced pointless poor poorly
    predictable rough silly sluggish stupid tedious terrible tiresome ugly uncomfortable unreliable
    useless waste weak worse worst"""
)
OPINIONS = PRAISE | BLAME
SUPERLATIVES = word_set("best worst most least cheapest finest greatest lowest highest")

WORD = r"\w+(?:'\w+)*"
"""A word of a review, with any apostrophes inside it."""
