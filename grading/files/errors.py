"""What goes wrong with a file, in words for the person who sent it."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

MAX_PROBLEMS_SHOWN = 10


class FileError(ValueError):
    """A file cannot be used. The message names the cause, but not the file: the caller knows which it was."""


class PictureError(FileError):
    """A photo or a scan was given as a document. The caller can say where photos are taken."""


def refuse_if_any(problems: Sequence[str]) -> None:
    """Raise one error for all of a file's problems, a line each, so that they can be mended in one go."""
    if not problems:
        return
    lines = list(problems[:MAX_PROBLEMS_SHOWN])
    if len(problems) > len(lines):
        lines.append(_("Further problems, not shown: %(count)d.") % {"count": len(problems) - len(lines)})
    raise FileError("\n".join(lines))
