import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep machine code out of the user's cache folder."""
    with pytest.MonkeyPatch.context() as patch:
        # Or each process that a test starts would compile all of statesearch to bytecode again.
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        patch.setenv("STATESEARCH_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def public_data():
    """The folder of published benchmarks, which is not part of the project."""
    folder = os.environ.get("STATESEARCH_PUBLIC_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("STATESEARCH_PUBLIC_DATA does not name a folder")
    return Path(folder).resolve()


@pytest.fixture(params=["interpreted", "compiled"])
def engine(request):
    return request.param


@pytest.fixture
def eager_auto(monkeypatch):
    """`auto` goes by counts, so that no timing decides the engine. It waits for `moves` moves."""
    from statesearch.search import attempt
    from statesearch.search.auto import histories, policy

    wait = SimpleNamespace(moves=20_000)

    def step(self, target, step=attempt.Attempt.step):
        try:
            return step(self, target)
        finally:
            is_interpreted = self.engine == "interpreted"
            self.seconds = is_interpreted * self.context.generated * policy.WAIT / wait.moves

    monkeypatch.setattr(attempt.Attempt, "step", step)
    monkeypatch.setattr(policy, "RISK", 1000)
    monkeypatch.setattr(policy.History, "ended", lambda self, *_: setattr(self, "wait", 0))
    monkeypatch.setattr(histories, "_histories", {})
    monkeypatch.setattr(histories, "has_paid", lambda key: False)
    return wait
