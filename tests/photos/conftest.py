from tests.grading.conftest import *  # noqa: F403
