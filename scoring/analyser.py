"""The costly pass: from a script's text to its links, features and findings, whatever other scripts there are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from language.cleaning import clean
from language.linear import ARITHMETIC
from language.pretrained import LABSE, USUAL
from language.threads import undivided
from scoring import classic, features, reading, screening, sentences, spellings, storage
from scoring.alignment import Bead
from scoring.checks.running import suspects
from scoring.checks.suspects import Case, Suspect
from scoring.finder import Finder
from scoring.linking import Layout, lay_out
from scoring.passages import Prepared, prepare
from scoring.pieces import Piece, cosine, embed, join, stored_vector
from scoring.reading import Pair
from scoring.records import MAX_TEXT_CHARACTERS, Analysis, Finding, Link, Passage, Route
from scoring.tariff import ADDED_SHARE, MAJOR, worth

VERSION = 3
"""Raise it with any change to this pass that moves marks."""
SCRIPTS_AT_ONCE = 64
REMEMBERED = 20_000


@dataclass(frozen=True)
class Verdict:
    """On one rendering of some source sentences, wherever in whichever script it stands."""

    route: Route | None
    features: dict[str, float]
    suspects: list[Suspect]


Key = tuple[tuple[int, ...], str]


class Analyser:
    """Keep one for as long as the process lives: it remembers passages, and sentences that it has judged."""

    def __init__(self, weights: Sequence[Path] = (), speller: spellings.Speller | None = None) -> None:
        """Files in the folders `weights` stand in for the shipped ones. A process uses one analyser at a time."""
        storage.prefer(weights)
        classic.forget()
        names = storage.names("finder.*") + storage.names("trigram.*") + storage.names("cbow.*")
        settings = [str(VERSION), ARITHMETIC, *(model.revision for model in (*USUAL, LABSE))]
        self.signature = storage.digest(
            *map(str.encode, settings), *(storage.find(name).read_bytes() for name in names)
        )
        self._prepare = lru_cache(maxsize=8)(lambda passage: (prepare(passage, speller), dict[Key, Verdict]()))

    @undivided()
    def analyse(self, passage: Passage, texts: Sequence[str]) -> list[Analysis]:
        """Raises ModelUnavailableError if a model cannot be had, and ValueError for a text past the limit."""
        if any(len(text) > MAX_TEXT_CHARACTERS for text in texts):
            raise ValueError(f"A script may have {MAX_TEXT_CHARACTERS:,} characters at most.")
        prepared, verdicts = self._prepare(passage)
        analyses = []
        for start in range(0, len(texts), SCRIPTS_AT_ONCE):
            if len(verdicts) > REMEMBERED:
                verdicts.clear()
            layouts = list(_layouts(prepared, texts[start : start + SCRIPTS_AT_ONCE]))
            linked = ((b, _target(layout, b)) for layout in layouts for b in layout.beads if b.sources and b.targets)
            new = {
                key: target for bead, target in linked if (key := (tuple(bead.sources), target.text)) not in verdicts
            }
            verdicts.update(_verdicts(prepared, new))
            analyses += [self._analysis(prepared, layout, verdicts) for layout in layouts]
        return analyses

    def _analysis(self, prepared: Prepared, layout: Layout, verdicts: dict[Key, Verdict]) -> Analysis:
        links, findings = [], []
        for place, bead in enumerate(layout.beads):
            source = join([prepared.sources[index] for index in bead.sources]) if bead.sources else None
            target = _target(layout, bead) if bead.targets else None
            verdict = (
                verdicts[tuple(bead.sources), target.text]
                if source and target
                else _unlinked(layout, bead, source or target)
            )
            renderings = prepared.renderings(bead.sources) if source else []
            links.append(
                Link(
                    segments=tuple(prepared.indexes[index] for index in bead.sources),
                    source=source.span if source else None,
                    target=target.span if target else None,
                    references=tuple(rendering.text if rendering else "" for rendering in renderings),
                    text=target.text if target else "",
                    worth=sum(worth(prepared.sources[index].size) for index in bead.sources)
                    or ADDED_SHARE * worth(sum(layout.targets[index].size for index in bead.targets)),
                    route=verdict.route,
                    features=verdict.features,
                    vector=stored_vector(target) if source and target else b"",
                )
            )
            for suspect in verdict.suspects:
                piece = source if suspect.side == "source" else target
                assert piece
                findings.append(_finding(suspect, piece, place))
        return Analysis(
            signature=self.signature, flags=tuple(layout.flags), links=tuple(links), findings=tuple(findings)
        )


def _layouts(prepared: Prepared, texts: Sequence[str]) -> Iterator[Layout]:
    lang = prepared.passage.target_lang
    written = [[sentence.cleaned for sentence in sentences.of(text, lang)] for text in texts]
    own = [[sentence for sentence in script if not screening.is_pasted(sentence, prepared)] for script in written]
    embedded = iter(embed(prepared.encoder, [sentence for script in own for sentence in script], lang))
    for text, every, kept in zip(texts, written, own, strict=True):
        pieces = [next(embedded) for _ in kept]
        layout = lay_out(text, pieces, prepared) if pieces else Layout(flags=["empty"])
        if len(kept) < len(every) and layout.flags in (["empty"], ["off_topic"]):
            layout.flags = ["source_copied"]
        yield layout


def _target(layout: Layout, bead: Bead) -> Piece:
    return join([layout.targets[index] for index in bead.targets])


def _verdicts(prepared: Prepared, targets: dict[Key, Piece]) -> Iterator[tuple[Key, Verdict]]:
    to_read: dict[Route, dict[Key, Pair]] = {route: {} for route in reading.READERS}
    for key, target in targets.items():
        references = sorted(filter(None, prepared.renderings(key[0])), key=lambda reference: -cosine(reference, target))
        source = join([prepared.sources[index] for index in key[0]])
        references = [_respelt(reference, source, target, prepared) for reference in references]
        pair = Pair(source, target, tuple(references), len(key[0]))
        if any(reference.text == target.text for reference in references):
            yield key, Verdict(None, {}, [])
        elif screening.is_other_language(target.text, target.lang):
            yield key, Verdict(None, {}, [Suspect(0, len(target.text), "untranslated", "wrong_language", MAJOR)])
        else:
            to_read[pair.route][key] = pair
    for route, pairs in to_read.items():
        keys = list(pairs)
        for index, found in reading.read(route, list(pairs.values())) if pairs else []:
            pair, judgement = pairs[keys[index]], _finder(storage.find(f"finder.{route}.safetensors")).judge(found)
            names = spellings.excused(pair, prepared.spellings)
            judgement = judgement.excusing(
                [any(token.start == start for start, _ in names) for token in pair.target.tokens]
            )
            case = Case(pair, judgement, prepared.passage.glossary, prepared.context, names)
            yield keys[index], Verdict(route, features.features(pair, judgement), suspects(case))


def _respelt(reference: Piece, source: Piece, target: Piece, prepared: Prepared) -> Piece:
    text = spellings.respelt(reference, source, target, prepared.spellings)
    return reference if text == reference.text else embed(prepared.encoder, [clean(text)], reference.lang)[0]


@cache
def _finder(path: Path) -> Finder:
    return Finder.load(path)


def _unlinked(layout: Layout, bead: Bead, piece: Piece | None) -> Verdict:
    """A sentence left out or added. A few words before or after the translation, such as a name, cost nothing."""
    assert piece
    if bead.sources:
        return Verdict(None, {}, [Suspect(0, len(piece.text), "omission", "omitted_sentence", MAJOR, "source")])
    linked = [index for other in layout.beads if other.sources for index in other.targets]
    if piece.size < screening.SIGNATURE - 2 and not min(linked) < bead.targets[0] < max(linked):
        return Verdict(None, {}, [])
    code = "repeated_sentence" if bead.targets[0] in layout.repeats else "added_sentence"
    return Verdict(None, {}, [Suspect(0, len(piece.text), "addition", code, MAJOR)])


def _finding(suspect: Suspect, piece: Piece, link: int) -> Finding:
    start, end = piece.cleaned.original(suspect.start, suspect.end)
    return Finding(
        side=suspect.side,
        start=start,
        end=end,
        category=suspect.category,
        severity=suspect.severity,
        code=suspect.code,
        details=suspect.details | {"text": piece.text[suspect.start : suspect.end]},
        link=link,
        penalty=suspect.penalty,
        exact=suspect.exact,
    )
