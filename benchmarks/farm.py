"""What pgo adds to each configuration: locally, in shards, and on a two-node Slurm cluster.

Usage: farm.py [CONFIGURATIONS...]   (default 100 1000)

The workload does next to nothing, so all the time is overhead. Builds are made beforehand.
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from common import PGO, ROOT, Json, Recipe, fresh_folder, pgo, print_table, run

SHARDS = 4


@dataclass
class Cost:
    wall: float
    cpu: float  # of pgo and its children, so without what ran on a node

    def cells(self, count: int) -> list[str]:
        each = [f"{1000 * seconds / count:.1f} ms" for seconds in (self.wall, self.cpu)]
        return [f"{self.wall:.1f} s", *each]


def cost_of(commands: list[list[str]], folder: Path) -> Cost:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = cpu()
    wall = sum(run(command, folder)[1] for command in commands)
    return Cost(wall, cpu() - before)


@contextmanager
def cluster() -> Iterator[None]:
    script = ROOT / "tools/slurm-cluster"
    with tempfile.TemporaryDirectory() as temporary:  # short, for munge's socket
        folder = Path(temporary) / "cluster"
        subprocess.run([script, "start", folder], check=True)
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        try:
            yield
        finally:
            subprocess.run([script, "stop", folder], check=True)


def new_project(count: int, slurm: Json) -> Path:
    """Afresh each time, or the cache would answer in place of the runs."""
    folder = fresh_folder("farm")
    (folder / "source").mkdir()
    (folder / "source/main.c").write_text("int main(int count, char** words) { return !count; }\n")
    workload = {"name": "w", "command": ["{program}", "{n}"], "overlap": True, "cover": "full"}
    workload["matrix"] = {"n": list(range(count))}
    build = {"command": "cc -O2 main.c -o idle", "program": "idle"}
    settings = {"source": "source", "build": build, "workload": [workload], "slurm": slurm}
    Recipe(settings).write(folder)
    pgo(["build", "--variants", "instrumented"], folder)
    return folder


def tasks_so_far() -> int:
    return len(run(["squeue", "--noheader", "--array", "--states=all"], ROOT)[0].splitlines())


def rows_for(count: int) -> list[list[str]]:
    def row(way: str, tasks: int, cost: Cost) -> list[str]:
        return [way, str(count), str(tasks or ""), *cost.cells(count)]

    train = [PGO, "train", "--jobs", "1"]
    rows = [row("local, one job", 0, cost_of([train], new_project(count, {})))]

    folder = new_project(count, {})
    shards = [
        [*train, "--shard", f"{index}/{SHARDS}", "--output", f"shards/{index}"]
        for index in range(1, SHARDS + 1)
    ]
    rows.append(row("shards, one after another", SHARDS, cost_of(shards, folder)))
    shutil.rmtree(folder / ".pgo")
    rows.append(row("their merge", 0, cost_of([[PGO, "merge", "shards", "--jobs", "1"]], folder)))

    ways: dict[str, Json] = {"Slurm": {}, "Slurm, batch = 1": {"batch": 1}}
    for way, slurm in ways.items():
        with cluster():
            cost = cost_of([[*train, "--executor", "slurm"]], new_project(count, slurm))
            rows.append(row(way, tasks_so_far(), cost))
    return rows


def main() -> None:
    counts = [int(word) for word in sys.argv[1:]] or [100, 1000]
    header = ["way", "configurations", "tasks", "time", "for each", "CPU here, for each"]
    print_table(header, [row for count in counts for row in rows_for(count)])


if __name__ == "__main__":
    main()
