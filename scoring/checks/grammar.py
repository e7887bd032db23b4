"""Slips of English grammar that a pattern can find with few false alarms. The error finder looks for the rest."""

from collections.abc import Iterator

import regex

from scoring.checks.spelling import dictionary
from scoring.checks.suspects import Case, Suspect
from scoring.contrasts import inflected

IRREGULAR = ["go", "do", "have", "say", "make", "take", "come", "see", "know", "get", "give", "think", "find", "tell", "become", "leave", "feel", "bring", "begin", "keep", "hold", "write", "stand", "hear", "mean", "meet", "pay", "sit", "speak", "lead", "grow", "lose", "fall", "send", "build", "understand", "draw", "break", "spend", "rise", "drive", "buy", "wear", "choose", "seek", "throw", "catch", "teach", "eat", "win", "sell", "fight", "fly", "sing", "drink", "swim", "sleep", "forget", "be"]
NO_VERBS_HERE = frozenset(
    ["still", "even", "further", "well", "back", "long", "first", "last", "alone", "near", "please", "like", "live", "present", "only", "all", "both", "each", "two", "guys", "folks", "people", "kids", "students", "girls", "boys", "ladies", "friends", "thanks", "times", "ways", "means", "needs"]
) - {"like", "live"}
SAME_IN_THE_PAST = frozenset(
    ["put", "cut", "set", "let", "read", "hit", "cost", "hurt", "shut", "spread", "quit", "split", "cast", "bet", "beat", "bid", "fit", "found", "saw", "fell", "lay", "rose", "ground"]
)
BEFORE_A_BASE_FORM = regex.compile(
    r"(?i)\b(?:do(?:es)?|did|can|could|will|would|shall|should|may|might|must|let|lets|makes?|made|making|help\w*|see|saw"
    r"|watch\w*|hear|heard|have|had|and|or|lest|(?:suggest|recommend|demand|insist|request|requir|propos|ask|urg)\w*(?: that)?)(?:n't| not)? $"
)
_OPENS_CLAUSE = r"(?:^|[,;:\"] ?|\b(?:and|but|so|that|because|if|when|although|while|therefore|however) )"
_ADVERB = r"(?: (?:also|always|often|usually|still|never|really|now|just|only|therefore|already))?"
_UNCOUNTABLE = "informations|advices|equipments|furnitures|homeworks|luggages|baggages|childs|childrens|womans|mans|womens|mens|sheeps|foots|tooths"
_SOUNDS_LIKE_A_CONSONANT = r"uni(?!m|n|d)|us[eu]|uti|eu|ewe|one|once|ur[aeio]|ubi|uk|ug[a]|unanim|uy|ute|usa|uig"


def check(case: Case) -> Iterator[Suspect]:
    if case.target.lang != "en":
        return
    approved = " ".join(reference.text for reference in case.references).casefold()
    for code, match, details in _slips(case):
        if match["slip"].casefold() not in approved or (code == "agreement" and case.doubt(*match.span("slip")) > 0.5):
            yield Suspect(*match.span("slip"), "grammar", code, details=details)


def _slips(case: Case) -> Iterator[tuple[str, "regex.Match[str]", dict[str, str]]]:
    text = case.target.text

    def matches(pattern: str) -> Iterator["regex.Match[str]"]:
        return regex.finditer(pattern, text, regex.IGNORECASE)

    def follows_helper(match: "regex.Match[str]") -> bool:
        return bool(BEFORE_A_BASE_FORM.search(text[max(match.start("slip") - 30, 0) : match.start("slip")]))

    def doubted(match: "regex.Match[str]") -> bool:
        return case.doubt(*match.span("verb")) > 0.3

    for match in matches(
        rf"(?:\b|{_OPENS_CLAUSE}(?=it))(?P<slip>(?:s?he|(?<={_OPENS_CLAUSE})it){_ADVERB} (?P<verb>[a-z]+(?:'t)?))\b(?![-'])"
    ):
        if (
            match["verb"] in ("are", "am", "don't", "aren't", "haven't") or _is_base(match["verb"])
        ) and not follows_helper(match):
            yield "agreement", match, {}
    for match in matches(
        rf"\b(?P<slip>(?P<who>they|we|(?<={_OPENS_CLAUSE})(?:you|(?-i:I))){_ADVERB} (?P<verb>[a-z]+(?:'t)?))\b(?![-'])"
    ):
        singular = match["verb"] in ("is", "isn't", "doesn't", "hasn't") or (
            match["verb"] == "was" and match["who"] != "I"
        )
        if singular or _is_third_person(match["verb"]):
            yield "agreement", match, {}
    # A noun's number is less sure than a pronoun's, so the error finder must doubt the verb too.
    for match in matches(
        rf"\b(?P<slip>(?P<noun>[a-z]{{2,}}[^\Wsui']s|people|children|men|women){_ADVERB} (?P<verb>[a-z]+s))\b(?!')"
    ):
        if (
            (match["verb"] in ("is", "was") or _is_third_person(match["verb"]))
            and doubted(match)
            and _is_subject(match)
        ):
            yield "agreement", match, {}
    for match in matches(
        rf"\b(?P<slip>(?P<noun>[a-z]+[^\Ws]){_ADVERB} (?P<verb>are|were|have|do|say|think|believe|hope|show))\b(?!')"
    ):
        plural = (
            match["noun"].lower()
            in ["we", "you", "they", "people", "children", "men", "women", "police", "staff", "who", "which", "that", "there", "these", "those", "i", "to", "and", "or", "not"]
        )
        if (
            not plural
            and doubted(match)
            and _is_subject(match)
            and not regex.search(r"\b(?:and|or)\b", text[: match.start()])
        ):
            yield "agreement", match, {}
    for match in matches(
        rf"\b(?P<slip>(?:could|would|should|must|cannot|did not|does not|didn't|doesn't|(?<!\b(?:the|a|free|of|at|his|her|their|good|political|own) )(?:will|can)){_ADVERB}(?: not)? (?P<verb>to [a-z]+|[a-z]+))\b(?![-'])"
    ):
        verb = match["verb"]
        misplaced = (
            _is_base(verb[3:])
            if verb.startswith("to ")
            else _is_third_person(verb) or verb in ("went", "came", "took", "gave", "became")
        )
        if match["slip"][0].islower() and (
            misplaced or (verb.endswith(("ed", "ing")) and not _is_base(verb) and doubted(match))
        ):
            yield "base_form", match, {}
    for match in regex.finditer(
        rf"(?:(?<=^|[.\"] ?)(?P<slip>A)|(?<![\w'/-])(?P<slip>a)) (?!{_SOUNDS_LIKE_A_CONSONANT}|(?:and|or|is|in|of|on|as|are|at)\b)(?:[aeiou][a-z]{{2}}|hour|honest|hono)",
        text,
    ):
        yield "article", match, {"better": "an"}
    for match in regex.finditer(
        rf"\b(?P<slip>an) (?:[bcdfgjklmnpqrstvwyz](?:[aeiouylr])[a-z]|{_SOUNDS_LIKE_A_CONSONANT})", text
    ):
        yield "article", match, {"better": "a"}
    for code, pattern in (
        ("uncountable", rf"\b(?P<slip>{_UNCOUNTABLE})\b"),
        (
            "comparative",
            r"\b(?P<slip>more (?:better|worse|easier|bigger|faster|larger|smaller|higher|lower|happier|cheaper|stronger)|most (?:best|biggest|largest|fastest|highest))\b",
        ),
        ("doubled", r"\b(?P<slip>(?P<word>the|a|an|of|to|and|in|for|with|is|are|was|will|on) (?P=word))\b(?!-)"),
    ):
        yield from ((code, match, {}) for match in matches(pattern))


def _is_subject(match: "regex.Match[str]") -> bool:
    """Whether its noun heads a phrase that opens a clause, and is not the tail of "one of the reasons"."""
    clause = regex.split(_OPENS_CLAUSE, match.string[: match.start("noun")])[-1].lower().split()
    return len(clause) <= 3 and not any(
        word in ["of", "in", "on", "at", "for", "with", "from", "to", "by", "about"] or word.endswith("ing") for word in clause
    )


def _is_base(word: str) -> bool:
    if word in NO_VERBS_HERE or word in SAME_IN_THE_PAST:
        return False
    doubled = word + word[-1:]
    return word in IRREGULAR or any(
        all(form in dictionary() for form in (inflected(word, "s"), inflected(stem, "ed"), inflected(stem, "ing")))
        for stem in (word, doubled)
    )


def _is_third_person(word: str) -> bool:
    stems = word[:-1], word[:-2], word[:-3] + "y"
    return word in ("has", "does", "goes") or (
        word not in NO_VERBS_HERE and any(_is_base(s) and inflected(s, "s") == word for s in stems if s)
    )
