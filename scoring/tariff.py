"""What things cost, in MQM penalty points: a minor error is 1, a major one 5."""

MINOR = 1.0
MAJOR = 5.0
ADDED_SHARE = 0.25
"""An added sentence costs this share of what a source sentence of its length is worth."""
MOST_LOST_TO_ADDITIONS = 0.4


def worth(size: float) -> float:
    """The most that a source sentence of `size` English words can lose: MQM's 25 points at 20 words."""
    return 25 * (size + 10) / 30
