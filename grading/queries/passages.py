"""An assignment, as scoring takes it."""

from collections import defaultdict
from itertools import zip_longest

from grading.models import Assignment
from scoring.records import Passage, Term


def passage_of(assignment: Assignment) -> Passage:
    references = list(assignment.references.filter(approved=True))
    accepted = defaultdict(list)
    for reference in references:
        if reference.renders and reference.renders in assignment.source:
            accepted[assignment.source.index(reference.renders)].append(reference.text)
    # The first accepted rendering of each sentence make one partial reference, the second ones another, and so on.
    layers = zip_longest(*(accepted[start] for start in sorted(accepted)))
    return Passage(
        source_lang=assignment.source_lang,
        target_lang=assignment.target_lang,
        source=assignment.source,
        segments=assignment.segments,
        references=(
            *(reference.text for reference in references if not reference.renders),
            *("\n".join(filter(None, layer)) for layer in layers),
        ),
        glossary=tuple(terms_of(assignment)),
    )


def terms_of(assignment: Assignment) -> list[Term]:
    return [Term(**entry) for entry in assignment.glossary.values("source", "accepted", "wrong", "weight")]
