"""A machine draft of the reference, for the teacher to review."""

from functools import lru_cache

from grading.jobs.running import PostponedError, commit
from grading.models import Job, Reference
from grading.queries.passages import terms_of
from grading.services.scoring import lock
from language.pretrained import ModelUnavailableError
from translator import drafting

load_engine = lru_cache(maxsize=1)(drafting.load)


def draft_reference(job: Job) -> None:
    assignment = job.assignment
    assert assignment
    try:
        engine = load_engine(assignment.source_lang, assignment.target_lang)
    except ModelUnavailableError as error:
        raise PostponedError(str(error)) from error
    passage = (assignment.source, assignment.source_lang, assignment.target_lang)
    sentences = assignment.sentences
    glossary = {term.source: term.accepted[0] for term in terms_of(assignment) if term.accepted}
    drafts = [
        {
            "source": sentence,
            "text": draft.text,
            "confidence": draft.confidence,
            "alternatives": list(draft.alternatives),
            "alignment": [list(pair) for pair in draft.alignment],
        }
        for sentence, draft in zip(sentences, engine.draft(sentences, glossary), strict=True)
    ]
    with commit(job):
        lock(assignment)
        if passage == (assignment.source, assignment.source_lang, assignment.target_lang):
            assignment.references.filter(approved=False).delete()
            assignment.references.create(
                text="\n".join(str(draft["text"]) for draft in drafts),
                origin=Reference.Origin.MACHINE,
                approved=False,
                drafts=drafts,
            )
