import pytest

from scoring.analyser import Analyser


@pytest.fixture(scope="package")
def analyser():
    return Analyser()
