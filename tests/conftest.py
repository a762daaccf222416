import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

from sparsedash.compute.pool import Pool
from sparsedash.compute.scheduler import Scheduler
from sparsedash.compute.store import Store
from tests.fixed_pace import fix_pace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache_and_one_thread(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setenv("SPARSEDASH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def scheduler(monkeypatch):
    fix_pace(monkeypatch.setattr)
    scheduler = Scheduler(Store(), Pool.in_process())
    yield scheduler
    scheduler.close()
