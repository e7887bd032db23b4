"""Agreement between an English subject and its verb."""

from collections.abc import Iterator

import regex

from language.english import dictionary
from language.words import is_content
from scoring.checks import verbs
from scoring.checks.suspects import Case, Suspect
from scoring.contrasts import inflected

ADVERB = r"(?: (?:also|always|often|usually|still|never|really|now|just|only|therefore|already))?"
_CLAUSE = r"(?:^|[,;:\"] ?|\b(?:but|so|that|because|if|when|although|while|therefore|however|(?<=^|, )(?:as|and)) )"
_SUBJECT_AND_VERB = regex.compile(rf"\b(?P<subject>[A-Za-z]+){ADVERB} (?P<verb>[a-z]+(?:'t)?)\b(?![-'])")
_TAKES_A_BASE_FORM = regex.compile(
    r"(?i)\b(?:do(?:es)?|did|can|could|will|would|shall|should|may|might|must|lets?|ma[kd]\w+|help\w*|see|saw|watch\w*"
    r"|heard?|ha(?:ve|d)|lest|(?:suggest|recommend|demand|insist|request|requir|propos|ask|urg)\w*(?: that)?)\b"
    r"(?:n't| not)?(?: \w+){0,3} $"
)
_NOT_IN_A_SIMPLE_SUBJECT = regex.compile(
    r"(?i)\b(?:of|in|on|at|for|with|from|to|by|about|and|or|what|which|who|how|where|than|is|are|was|were|\w+ing)\b|\d"
)
PLURAL_VERBS = ("are", "were", "aren't", "weren't", "don't", "haven't")
PLURAL_NOUNS = ("people", "children", "men", "women")
EITHER_NUMBER = frozenset(
    """news series species means headquarters diabetes data media staff police team family group government public
    majority number youth fish sheep chinese japanese english years months days hours minutes""".split()
)


def check(case: Case) -> Iterator[Suspect]:
    if case.target.lang != "en":
        return
    text = case.target.text
    for match in _SUBJECT_AND_VERB.finditer(text, overlapped=True):
        subject, verb = match["subject"], match["verb"]
        plural = verb in PLURAL_VERBS or verbs.is_base(verb)
        if not (plural or verb == "was" or verbs.is_third_person(verb)):
            continue
        before = regex.split(_CLAUSE, text[: match.start()], flags=regex.IGNORECASE)[-1]
        if verbs.is_base(verb) and _TAKES_A_BASE_FORM.search(text[max(match.start() - 60, 0) : match.start()]):
            continue
        wrong = (
            _after_noun(case, match, before, plural)
            if is_content(subject, "en")
            else _after_pronoun(match, before, plural)
        )
        if wrong:
            yield Suspect(*match.span(), "grammar", "agreement")


def _after_pronoun(match: "regex.Match[str]", before: str, plural: bool) -> bool:
    """ "It" and "you" are objects too, so they count only where they open a clause."""
    subject = match["subject"].lower()
    if before.endswith(("and ", "or ")) or (before and subject in ("it", "you", "i")):
        return False
    if subject in ("he", "she", "it"):
        return plural and match["verb"] != "were"
    return subject in ("they", "we", "you", "i") and not plural and (subject, match["verb"]) != ("i", "was")


def _after_noun(case: Case, match: "regex.Match[str]", before: str, plural: bool) -> bool:
    """A noun may be no subject, and the word after it no verb, so the error finder or a reference must concur."""
    noun, verb = match["subject"].lower(), match["verb"]
    if len(before.split()) > 3 or _NOT_IN_A_SIMPLE_SUBJECT.search(before) or noun.endswith(("ics", "ing", "ly")):
        return False
    several = noun in PLURAL_NOUNS or _is_plural(noun)
    if several == plural or any(match[0] in reference.text for reference in case.references):
        return False
    is_name = match["subject"][0].isupper() and match.start() > 0
    if verb in ("is", "was", "has", "does", *PLURAL_VERBS) and before and not is_name and noun not in EITHER_NUMBER:
        return several or case.doubt(*match.span("verb")) > 0.15
    mended = regex.compile(rf"\b{noun}{ADVERB} {inflected(verb, 's') if plural else verb[:-1]}\b", regex.IGNORECASE)
    shown = any(mended.search(reference.text) for reference in case.references)
    return case.doubt(*match.span("verb"), kind="grammar") > (0.12 if shown else 0.5)


def _is_plural(noun: str) -> bool:
    singulars = noun[:-1], noun[:-2], noun[:-3] + "y"
    return not noun.endswith(("ss", "us", "is")) and any(
        singular in dictionary() and inflected(singular, "s") == noun for singular in singulars
    )
