import pytest

from grading import analysing


@pytest.fixture(scope="package")
def analyser():
    return analysing.load()
