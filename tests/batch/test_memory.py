import pytest

from kgrec.workflows.batch import memory, processes, run

GB = 10**9


def lay_out(folder, files, monkeypatch):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(str(text))
    monkeypatch.setattr(memory, "_PROC", folder / "proc")
    monkeypatch.setattr(memory, "_GROUPS", folder / "groups")


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 8192),
        (
            {
                "proc/self/cgroup": "0::/job/step\n",
                "groups/job/step/memory.max": "max\n",
                "groups/job/memory.max": 5000,
                "groups/job/memory.current": 3000,
                "groups/job/memory.stat": "active_file 7\ninactive_file 500\n",
            },
            2500,
        ),
        (
            {
                "proc/self/cgroup": "5:cpu:/other\n4:memory:/container\n",
                "groups/memory/memory.limit_in_bytes": 4000,
                "groups/memory/memory.usage_in_bytes": 3000,
                "groups/memory/memory.stat": "inactive_file 7\ntotal_inactive_file 200\n",
            },
            1200,
        ),
    ],
)
def test_free_memory_is_the_least_of_the_limits(tmp_path, monkeypatch, files, free):
    machine = {"proc/meminfo": "MemFree:   1 kB\nMemAvailable:   8 kB\n"}
    lay_out(tmp_path, machine | files, monkeypatch)
    assert memory.free_bytes() == free


@pytest.mark.parametrize(
    ("free", "workers", "helpers"),
    [(GB // 10, None, 0), (GB, None, 1), (99 * GB, None, 5), (GB, 9, 8)],
)
def test_the_default_workers_fit_in_memory(market, tmp_path, monkeypatch, free, workers, helpers):
    started = []

    def start(count, warm_up):
        started.append(count)
        raise KeyboardInterrupt

    monkeypatch.setattr(processes, "core_count", lambda: 6)
    monkeypatch.setattr(processes, "free_bytes", lambda: free)
    monkeypatch.setattr(run, "_part_size", lambda job: 1)
    monkeypatch.setattr(run, "Processes", start)
    with pytest.raises(KeyboardInterrupt):
        market.write_lists(tmp_path / "lists.json", workers=workers)
    assert started == [helpers]
