"""With this folder on PYTHONPATH, a real server's workers mark with the tests' stand-in for the models."""

import importlib
import sys
from types import ModuleType


class Deferred(ModuleType):
    """The stand-in needs Django, which is not set up yet."""

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(importlib.import_module("tests.service.stand_in.models"), name)


for module in ("scoring.analyser", "scoring.marking", "language.linear"):
    sys.modules[module] = Deferred(module)
