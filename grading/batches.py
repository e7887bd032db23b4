"""Marking a class with no database: what `grade` reads, and what it writes."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from grading.files import limits
from grading.files.errors import FileError
from language import languages
from language.pretrained import ModelUnavailableError
from scoring import marking
from scoring.messages import render
from scoring.records import MAX_TEXT_CHARACTERS, Analysis, Passage, ScriptMark, Term

if TYPE_CHECKING:
    from scoring.analyser import Analyser

Language = Annotated[str, AfterValidator(languages.code)]
Text = Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
SCRIPTS_A_STEP = 64


class Script(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    id: str | int
    text: str | None = None
    mark: float | None = None
    error: str = ""
    """Why it has no text."""


class Class(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    id: str | int = ""
    source_lang: Language
    target_lang: Language
    scale: float = Field(100, gt=0)
    source: Text
    references: list[Text] | None = None
    glossary: list[Term] | None = None
    scripts: list[Script] = Field(max_length=limits.MAX_SCRIPTS)

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if self.source_lang == self.target_lang:
            raise ValueError("the two languages must differ")
        if not any(map(str.isalnum, self.source)):
            raise ValueError("the source has no text")
        if twice := [id_ for id_, count in Counter(str(script.id) for script in self.scripts).items() if count > 1]:
            raise ValueError(f"more than one script has the id “{twice[0]}”")
        for script in self.scripts:
            if script.mark is not None and not 0 <= script.mark <= self.scale:
                raise ValueError(f"the mark {script.mark:g} of “{script.id}” is outside 0 to {self.scale:g}")
        return self

    @property
    def passage(self) -> Passage:
        return Passage(
            source_lang=self.source_lang,
            target_lang=self.target_lang,
            source=self.source,
            references=tuple(self.references or ()),
            glossary=tuple(self.glossary or ()),
        )


def grade(analyser: "Analyser", task: Class, language: str, advance: Callable[[int], object]) -> dict[str, Any]:
    """One script that cannot be marked does not stop the others. Messages are in `language`."""
    errors = {str(script.id): error for script in task.scripts if (error := _unusable(script))}
    texts = [(str(script.id), script.text or "") for script in task.scripts if str(script.id) not in errors]
    analyses: dict[str, Analysis] = {}
    for start in range(0, len(texts), SCRIPTS_A_STEP):
        step = dict(texts[start : start + SCRIPTS_A_STEP])
        analyses |= _analyse(analyser, task.passage, step, errors)
        advance(len(step))
    manual = {str(script.id): script.mark for script in task.scripts if script.mark is not None}
    marked = marking.mark_class(analyses, manual, task.scale)
    ids = {str(script.id): script.id for script in task.scripts}
    return {
        "id": task.id,
        "signature": marked.signature,
        "scale": task.scale,
        "suggested": [ids[id_] for id_ in marked.suggested],
        "least_certain": [ids[id_] for id_ in marked.least_certain],
        "scripts": [
            {"id": given}
            | ({"mark": None, "error": errors[id_]} if id_ in errors else _result(marked.marks[id_], language))
            | ({"manual_mark": manual[id_]} if id_ in manual else {})
            for id_, given in ids.items()
        ],
    }


def _unusable(script: Script) -> str:
    if script.error or script.text is None:
        return script.error or "It has no text."
    try:
        limits.check_length(len(script.text))
    except FileError as error:
        return str(error)
    return ""


def _analyse(
    analyser: "Analyser", passage: Passage, texts: Mapping[str, str], errors: dict[str, str]
) -> dict[str, Analysis]:
    try:
        return dict(zip(texts, analyser.analyse(passage, list(texts.values())), strict=True))
    except ModelUnavailableError:
        raise
    except Exception as error:  # Whatever the fault, it is reported against the script that caused it.
        if len(texts) == 1:
            errors[next(iter(texts))] = f"The scorer failed: {type(error).__name__}: {error}"
            return {}
    return {
        id_: found for one in texts for id_, found in _analyse(analyser, passage, {one: texts[one]}, errors).items()
    }


def _result(mark: ScriptMark, language: str) -> dict[str, Any]:
    shown = {"side", "start", "end", "category", "severity", "points"}
    findings = [f.model_dump(include=shown) | {"message": render(f, language)} for f in mark.findings]
    return mark.model_dump(exclude={"findings"}) | {"findings": findings}
