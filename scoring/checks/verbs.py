"""The forms of English verbs, as far as a word list can tell them."""

from functools import lru_cache

from language.english import dictionary
from scoring.contrasts import inflected

IRREGULAR = frozenset(
    """go do have say make take come see know get give think find tell become leave feel bring begin keep hold write
    stand hear mean meet pay sit speak lead grow lose fall send build understand draw break spend rise drive buy wear
    choose seek throw catch teach eat win sell fight fly sing drink swim sleep forget run""".split()
)
MOSTLY_NO_VERBS = frozenset(
    """still even further well back long first last alone near please present only all both each two guys folks people
    kids students girls boys ladies friends thanks times ways means humans will can may might must dare need""".split()
)
ALSO_PAST = frozenset(
    """put cut set let read hit cost hurt shut spread quit split cast bet beat bid fit found saw fell lay rose ground
    wound bore""".split()
)


@lru_cache(maxsize=10_000)
def is_base(word: str) -> bool:
    if word in MOSTLY_NO_VERBS or word in ALSO_PAST:
        return False
    forms = ((inflected(word, "s"), inflected(stem, "ed"), inflected(stem, "ing")) for stem in (word, word + word[-1:]))
    return word in IRREGULAR or any(all(form in dictionary() for form in each) for each in forms)


def is_third_person(word: str) -> bool:
    stems = filter(None, (word[:-1], word[:-2], word[:-3] + "y"))
    regular = word not in MOSTLY_NO_VERBS and any(inflected(stem, "s") == word and is_base(stem) for stem in stems)
    return regular or word in ("is", "isn't", "has", "hasn't", "does", "doesn't", "goes")
