from grading.models.accounts import ResetCode, User
from grading.models.assignments import Assignment, Extension, GlossaryEntry, Reference
from grading.models.audit import AuditEvent
from grading.models.courses import Course, JoinRequest, Student, Upload
from grading.models.evidence import CheckMark, Network
from grading.models.findings import Annotation, Correction
from grading.models.imports import Import
from grading.models.jobs import Job, Worker
from grading.models.marks import ClassPass, FinalMark, HumanMark, MachineMark, Sighting
from grading.models.readings import Reading, ReadingPage
from grading.models.scripts import SavedDraft, Script, ScriptAnalysis, SecondLook
from grading.models.trained import LanguageModel, Translator
