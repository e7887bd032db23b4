"""A machine draft of the reference, for the teacher to review."""

from functools import lru_cache

from grading import storage
from grading.jobs.running import PostponedError, commit
from grading.models import Job, Reference
from grading.queries.passages import terms_of
from grading.queries.trained import active_translator
from grading.services.scoring import lock
from language.pretrained import ModelUnavailableError
from translator import drafting

load_engine = lru_cache(maxsize=1)(drafting.load)


def engine_for(source_lang: str, target_lang: str) -> drafting.Engine:
    """The admin's choice for this pair, or else the shipped model."""
    if not (chosen := active_translator(source_lang, target_lang)):
        return load_engine(source_lang, target_lang)
    model = chosen.name if chosen.pretrained else str(storage.local_copy(chosen.stored_model))
    return load_engine(source_lang, target_lang, model)


def draft_reference(job: Job) -> None:
    assignment = job.assignment
    assert assignment
    passage = (assignment.source, assignment.source_lang, assignment.target_lang)
    sentences = assignment.sentences
    glossary = {term.source: term.accepted[0] for term in terms_of(assignment) if term.accepted}
    try:
        drafted = engine_for(assignment.source_lang, assignment.target_lang).draft(sentences, glossary)
    except ModelUnavailableError as error:
        raise PostponedError(str(error)) from error
    drafts = [
        {
            "source": sentence,
            "text": draft.text,
            "confidence": draft.confidence,
            "alternatives": list(draft.alternatives),
            "alignment": [list(pair) for pair in draft.alignment],
        }
        for sentence, draft in zip(sentences, drafted, strict=True)
    ]
    with commit(job):
        lock(assignment)
        if passage == (assignment.source, assignment.source_lang, assignment.target_lang):
            # In place, so that a teacher who has the last draft open can still approve their edits.
            text = "\n".join(draft.text for draft in drafted)
            values = {"text": text, "origin": Reference.Origin.MACHINE, "drafts": drafts}
            assignment.references.update_or_create(approved=False, defaults=values)
