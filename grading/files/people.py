"""Who a row or a file belongs to. Where there is doubt nobody is named: a script must never go to the wrong student."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex
from django.utils.translation import gettext as _

from grading.files.columns import fold

_HAN = regex.compile(r"\p{Han}+")
_TOKEN = regex.compile(r"\p{Han}+|\d+|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}+(?!\p{Ll})|(?:(?!\p{Han})[\p{L}\p{M}])+")
_FILE_NUMBER = regex.compile(r"(?<![A-Za-z\d])[A-Za-z]{0,2}\d{3,}[A-Za-z]?(?![A-Za-z\d])|\d{3,}")
_FILE_WORD = regex.compile(r"[^\s_+\-–—,，()（）\[\]【】/]+")
_MAX_TOKENS_IN_A_NAME = 6
_MAX_CHARACTERS_IN_A_CHINESE_NAME = 4
_SHORTEST_TELLING_NUMBER = 4


@dataclass(frozen=True)
class Person:
    number: str = ""
    name: str = ""
    email: str = ""

    @property
    def label(self) -> str:
        return " ".join(filter(None, (self.number, self.name))) or self.email


@dataclass(frozen=True)
class Match:
    student: int | None = None
    doubt: str = ""
    """Why nobody is named although the class has candidates. With no student and no doubt, the person is unknown."""


def full_name(given: str, family: str) -> str:
    return family + given if _HAN.fullmatch(family + given) else f"{given} {family}".strip()


class Roster:
    """A class, indexed so that matching a whole upload takes time in proportion to its size."""

    def __init__(self, students: Mapping[int, Person]) -> None:
        self.students = students
        self._numbers: dict[str, set[int]] = defaultdict(set)
        self._bare_numbers: dict[str, set[int]] = defaultdict(set)
        self._names: dict[str, set[int]] = defaultdict(set)
        self._emails: dict[str, set[int]] = defaultdict(set)
        for key, person in students.items():
            self._numbers[fold(person.number)].add(key)
            self._bare_numbers[fold(person.number).lstrip("0")].add(key)
            self._emails[person.email.casefold()].add(key)
            for spelling in _spellings(person.name):
                self._names[spelling].add(key)
        for index in (self._numbers, self._bare_numbers, self._names, self._emails):
            index.pop("", None)

    def find(self, person: Person) -> Match:
        """The student whom a spreadsheet's row describes."""
        number = fold(person.number)
        # Excel drops leading zeros.
        numbered = self._numbers.get(number) or self._bare_numbers.get(number.lstrip("0"), set())
        identified = numbered or self._emails.get(person.email.casefold(), set())
        named = self._names.get(fold(person.name)) or set().union(
            *(self._names.get(spelling, ()) for spelling in _spellings(person.name))
        )
        if number and not numbered:  # A namesake with another number is another student.
            identified, named = ({key for key in keys if not self.students[key].number} for keys in (identified, named))
        return self._decide(identified, named)

    def find_in(self, path: str) -> Match:
        """The student whose number or name is in a file's name, such as "2021001_张三_作业1"."""
        tokens = _TOKEN.findall(unicodedata.normalize("NFKC", path))
        runs = {
            (start, end): fold("".join(tokens[start:end]))
            for start in range(len(tokens))
            for end in range(start + 1, min(start + _MAX_TOKENS_IN_A_NAME, len(tokens)) + 1)
        }
        numbered, named = _longest_hits(runs, self._numbers), _longest_hits(runs, self._names)
        telling = {key for key in numbered if len(self.students[key].number) >= _SHORTEST_TELLING_NUMBER}
        if telling or named:
            # A short number may be the week's or the exercise's, so it only tells namesakes apart.
            return self._decide(telling, named if telling else (named & numbered or named))
        if numbered and not any(_HAN.fullmatch(token) or len(token) > 1 for token in tokens if not token.isdigit()):
            return self._decide(numbered, set())
        # "张三的作业" is probably 张三's, but "张三丰" is not.
        pieces = {
            token[start : start + size]
            for token in filter(_HAN.fullmatch, tokens)
            for size in range(2, _MAX_CHARACTERS_IN_A_CHINESE_NAME + 1)
            for start in range(len(token) - size + 1)
        }
        possible = numbered.union(*(self._names.get(piece, ()) for piece in pieces))
        return self._doubt(possible) if possible else Match()

    def _decide(self, identified: set[int], named: set[int]) -> Match:
        candidates = (identified & named or identified | named) if identified and named else identified or named
        if len(candidates) == 1:
            return Match(min(candidates))
        return self._doubt(candidates) if candidates else Match()

    def _doubt(self, candidates: set[int]) -> Match:
        labels = sorted(self.students[key].label for key in candidates)[:5]
        return Match(doubt=_("This could be: %(students)s.") % {"students": "; ".join(labels)})


def guess_people(paths: Sequence[str]) -> list[Person]:
    """A number and a name from each file's name, for a class with no roster. What most names share is not a name."""
    words = [_FILE_WORD.findall(_FILE_NUMBER.sub(r" \g<0> ", unicodedata.normalize("NFKC", path))) for path in paths]
    counts = Counter(word for each in words for word in set(each))
    people = []
    for path, each in zip(paths, words, strict=True):
        own = [word for word in each if counts[word] <= max(len(paths) * 0.8, 1)]
        number = max(filter(_FILE_NUMBER.fullmatch, own), key=len, default="")
        name = " ".join(dict.fromkeys(word for word in own if word != number))
        people.append(Person(number, name or number or path))
    return people


def _spellings(name: str) -> set[str]:
    """With the family name first or last."""
    parts = name.replace(",", " ").split()
    return {fold("".join(parts[at:] + parts[:at])) for at in range(min(len(parts), _MAX_TOKENS_IN_A_NAME))}


def _longest_hits(runs: Mapping[tuple[int, int], str], index: Mapping[str, set[int]]) -> set[int]:
    """Students under any run of tokens that is not inside a longer hit: "Li Na Wei" is not Li Na."""
    hits = [span for span, text in runs.items() if text in index]
    outermost = [a for a in hits if not any(a != b and b[0] <= a[0] and a[1] <= b[1] for b in hits)]
    return set().union(*(index[runs[span]] for span in outermost))
