"""The columns that spreadsheets have, and the headings by which people call them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|(?:/|out of)\s*\d+\s*$")
_MAX_HEADING = 100


def fold(text: str) -> str:
    """Letters and digits only, whatever their case or width."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(character for character in folded if unicodedata.category(character)[0] in "LMN")


def heading_key(heading: str) -> str:
    """A heading without a note such as "(100)" or "/15"."""
    return fold(_NOTE.sub("", unicodedata.normalize("NFKC", heading))) if len(heading) <= _MAX_HEADING else ""


@dataclass(frozen=True)
class Column:
    key: str
    label: "StrOrPromise"
    headings: tuple[str, ...]
    """Comma-separated headings, in tiers. An earlier tier wins; two columns in one tier are ambiguous."""
    repeats: bool = False
    """Whether several columns may hold it, as in "Accepted 1", "Accepted 2"."""

    @cached_property
    def _tiers(self) -> dict[str, int]:
        return {fold(heading): tier for tier, names in enumerate(self.headings) for heading in names.split(",")}

    def find(self, keys: list[str]) -> list[int]:
        """Positions of the best matches among a row's `heading_key`s."""
        tiers = [self._tiers.get(key.rstrip("0123456789") if self.repeats else key) for key in keys]
        best = min((tier for tier in tiers if tier is not None), default=None)
        return [position for position, tier in enumerate(tiers) if best is not None and tier == best]


NUMBER = Column(
    "number",
    _("Student number"),
    (
        "student number,student no,student id,id number,sis user id,学号,學號,学生学号,学籍号",
        "matriculation number,matric no,roll number,roll no,registration number,candidate number,考号,准考证号",
        "id,sid,user id,script id,receipt,回执,编号,編號",
        "number",
    ),
)
NAME = Column("name", _("Name"), ("name,full name,student name,姓名,学生姓名,學生姓名,全名", "student,学生,學生"))
GIVEN_NAME = Column("given_name", _("Given name"), ("first name,given name,forename,名,名字",))
FAMILY_NAME = Column("family_name", _("Family name"), ("last name,family name,surname,姓,姓氏",))
EMAIL = Column("email", _("E-mail"), ("email,email address,邮箱,电子邮箱,电子邮件,电子邮件地址,email地址,電子郵件",))
GROUP = Column("group", _("Group"), ("group,groups,组别,分组,小组,組別", "class,section,班级,班級"))
PERSON = (NUMBER, NAME, GIVEN_NAME, FAMILY_NAME, EMAIL)

TEXT = Column(
    "text",
    _("Translation"),
    (
        "translation,student translation,译文,譯文,学生译文",
        "script,text,answer,response,online text,翻译,答案,作答,内容",
    ),
)
MARK = Column(
    "mark",
    _("Mark"),
    (
        "manual mark,manual score,human,human mark,human score,人工评分,人工分",
        "mark,marks,score,grade,成绩,成績,分数,分數,得分,评分",
    ),
)
MAXIMUM = Column("maximum", _("Marked out of"), ("maximum grade,out of,marked out of,满分,最高成绩,最高分,最高成績",))
MARKER = Column("marker", _("Marker"), ("marker,rater,grader,评分人,阅卷人,评卷人",))
COMMENT = Column("comment", _("Comment"), ("comment,comments,feedback,feedback comments,评语,評語,反馈,反馈评语",))

PHRASE = Column(
    "source",
    _("Source phrase"),
    ("source,source phrase,source term,原文,源语,原文短语,原文词语", "term,phrase,术语,術語,词语"),
)
ACCEPTED = Column(
    "accepted",
    _("Accepted renderings"),
    (
        "accepted,accepted rendering,accepted renderings,accepted translations,translation,translations,target,"
        "target term,译文,譯文,译法,正确译法,可接受译法,参考译文,认可的译法",
    ),
    repeats=True,
)
WRONG = Column(
    "wrong",
    _("Wrong renderings"),
    (
        "wrong,known wrong,wrong rendering,wrong renderings,wrong translations,incorrect,"
        "误译,誤譯,错译,错误译法,错误的译法",
    ),
    repeats=True,
)
WEIGHT = Column("weight", _("Weight"), ("weight,points,权重,權重,分值",))

MACHINE = Column(
    "machine", _("Machine mark"), ("machine,machine mark,machine score,automatic,automatic mark,机器评分,自动评分",)
)
HUMAN = Column("human", _("Manual mark"), ("human,human1,human mark,human score,manual,manual mark,人工评分,人工分",))
SECOND_HUMAN = Column("human2", _("Second mark"), ("human2,second mark,second marker,第二评分,复评",))
