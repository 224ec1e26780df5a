import pytest

from parallel.wine import skip_under_wine


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    skip_under_wine("Dask hangs as it sets its clock")
    distributed = pytest.importorskip("distributed")
    local = distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    )
    with local, distributed.Client(local, set_as_default=False) as client:
        yield client
