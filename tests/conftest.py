import os
from pathlib import Path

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
    """`auto` waits for its machine code and keeps it, so that no timing decides the engine."""
    from statesearch.jit.backend.loader import Loading
    from statesearch.search.auto import engine_choice

    monkeypatch.setattr(Loading, "ready", lambda loading: True)
    monkeypatch.setattr(engine_choice.EngineChooser, "is_overspent", False)
    monkeypatch.setattr(engine_choice, "MOST_LOSS", float("inf"))
    monkeypatch.setattr(engine_choice, "_histories", {})
