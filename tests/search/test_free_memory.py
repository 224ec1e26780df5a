"""The default memory limit follows the cgroup."""

from statesearch.search import memory


def room(tmp_path, membership, files):
    for name, text in {"membership": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    return list(memory._cgroup_room(str(tmp_path / "membership"), str(tmp_path)))


def test_a_limit_on_a_group_above_counts_and_file_cache_is_free(tmp_path):
    files = {
        "a/memory.max": "1000\n",
        "a/memory.current": "700\n",
        "a/memory.stat": "anon 5\ninactive_file 200\n",
        "a/b/memory.max": "max\n",
        "a/b/memory.current": "10\n",
    }
    assert room(tmp_path, "0::/a/b\n", files) == [500]


def test_the_first_version_of_cgroups(tmp_path):
    files = {"memory/memory.limit_in_bytes": "900\n", "memory/memory.usage_in_bytes": "100\n"}
    assert room(tmp_path, "5:cpu:/x\n4:memory:/\n", files) == [800]
