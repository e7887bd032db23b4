"""A glossary from a spreadsheet is merged into the assignment's own."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from grading.files import limits, sheets
from grading.imports.plans import Plan, Sheet
from grading.queries.passages import terms_of
from grading.services.assignments import set_glossary


class GlossaryPlan(Plan):
    kind = "glossary"
    heading = gettext_lazy("Import a glossary")
    help = gettext_lazy(
        "One phrase a row, under the headings Source, Accepted, Wrong and Weight. Put a semicolon between renderings. "
        "A phrase that is in the glossary already is replaced, and the others stay."
    )
    layout = sheets.GLOSSARY
    columns = (*(column.label for column in layout.columns), gettext_lazy("Change"))

    def __init__(self, sheet: Sheet) -> None:
        super().__init__(sheet)
        assert self.upload.assignment
        self.assignment = self.upload.assignment
        self.terms = {term.source: term for term in terms_of(self.assignment)}
        source = self.assignment.source.casefold()
        for term in sheets.glossary(sheet.read(self.layout)):
            old = self.terms.get(term.source)
            change = _("New phrase") if old is None else _("No change") if old == term else _("Replaces the entry")
            if term.source.casefold() not in source:
                change = _("%(change)s (not in the source)") % {"change": change}
            self.rows.append([term.source, "; ".join(term.accepted), "; ".join(term.wrong), f"{term.weight:g}", change])
            self.terms[term.source] = term
        limits.check_term_count(len(self.terms))

    def _apply(self) -> str:
        set_glossary(self.assignment, list(self.terms.values()))
        return _("Phrases imported: %(count)d.") % {"count": len(self.rows)}
