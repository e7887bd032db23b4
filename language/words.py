"""Word splitting."""

from typing import NamedTuple

import regex
import rjieba

# Chinese is cut by a dictionary. Other scripts without spaces go by character.
_TOKEN = regex.compile(
    r"""(?V1x)
    (?P<chinese>\p{Han}+)
    | [\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]\p{M}*
    | \d+(?:[.,:]\d+)+
    | [\w--[\p{Han}_]]+(?:['’][\w--[\p{Han}_]]+)*
    | \S\p{M}*
    """
)
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")
_DENSE = regex.compile(r"[\p{Han}\p{Hangul}]+")
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ENDING = regex.compile(r"(?<=[a-z]{3})(?:'s|ies|ied|ing|e[sd]?|[sy])$")
FUNCTION_WORDS = {
    "en": frozenset(
        """a an the this that these those i you he she it we they me him her us them my your his its our their
    who whom whose which what am is are was were be been being do does did have has had will would shall
    should can could may might must of in on at to for with by from as into about over than and or but
    so if then because while when where there here also very just such any some up out""".split()
    ),
    "zh": frozenset(
        """的 地 得 了 着 过 是 在 和 与 及 或 也 都 就 还 又 而 但 但是 而且 并 并且 把 被 对
    从 向 为 以 于 之 其 这 那 这个 那个 这些 那些 我 你 他 她 它 我们 你们 他们 她们 它们 个
    一个 吗 呢 吧 啊 将 会 要 有 很 所 中 上 等 给 让 来 去 到 们 因为 所以 如果""".split()
    ),
}


class Word(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str, lang: str) -> list[Word]:
    """Words and punctuation marks."""
    found = []
    for match in _TOKEN.finditer(text):
        if chinese := match["chinese"]:
            at = match.start()
            for part in chinese if lang == "ja" else rjieba.cut(chinese):
                found.append(Word(part, at, at := at + len(part)))
        else:
            found.append(Word(match[0], *match.span()))
    return found


def words(text: str, lang: str) -> list[Word]:
    return [token for token in tokens(text, lang) if is_word(token.text)]


def tagged(chinese: str) -> list[tuple[Word, str]]:
    """Each word with jieba's part of speech."""
    found, at = [], 0
    for word, tag in rjieba.tag(chinese):
        found.append((Word(word, at, at := at + len(word)), tag))
    return found


def is_word(token: str) -> bool:
    return bool(_LETTER_OR_DIGIT.match(token))


def stem(word: str) -> str:
    """Crude, and the same for every language: enough to see that two forms are one word."""
    return _ENDING.sub("", word.casefold())[:6]


def content_words(text: str, lang: str) -> list[str]:
    """Stems, without function words. In a language with no list of them, short words are taken for such."""
    return [stem(word.text) for word in words(text, lang) if is_content(word.text, lang)]


def is_content(word: str, lang: str) -> bool:
    if lang in FUNCTION_WORDS:
        return is_word(word) and word.casefold().partition("'")[0] not in FUNCTION_WORDS[lang]
    return is_word(word) and (size(word) > 0.6 or word.isdigit())


def size(text: str) -> float:
    """Length in English words, roughly, whatever the script: five letters or 1.6 Chinese characters make one."""
    dense = sum(map(len, _DENSE.findall(text)))
    return dense / 1.6 + (sum(map(len, _LETTERS.findall(text))) - dense) / 5
