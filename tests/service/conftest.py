import os

import pytest

from grading.jobs import queueing
from tests.service.site import ROOT, Site


@pytest.fixture(scope="module")
def new_site(tmp_path_factory, django_db_blocker):
    """Makes a site on the services that the environment names. Its workers have the stand-in scorer."""

    def make(postgresql=None, **environment):
        defaults = {
            "PYTHONPATH": os.pathsep.join([str(ROOT / "tests/service/stand_in"), str(ROOT)]),
            "ZHUPI_BROKER_URL": os.environ.get("ZHUPI_BROKER_URL", ""),
            "ZHUPI_LEASE_SECONDS": "8",
        }
        if postgresql is None:
            postgresql = os.environ.get("ZHUPI_DATABASE_URL", "")
        return Site(tmp_path_factory.mktemp("site"), postgresql, **defaults | environment)

    with django_db_blocker.unblock(), pytest.MonkeyPatch.context() as patch:
        # This process only sets the scene, and has no line to a site's broker. The sweep finds its jobs.
        patch.setattr(queueing, "wake", lambda job: type(job).objects.filter(pk=job.pk).update(woken_at=None))
        yield make
