"""Time and memory of `pgo report` and `pgo history`, on made-up runs of growing size.

It needs GNU time. Arguments: the numbers of configurations, instead of the usual ones.
"""

import json
import random
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

from common import PGO, fresh_folder, print_table, run

FORMATS = ["terminal", "markdown", "html", "svg", "csv", "json"]
VARIANTS = {"release": 1.0, "instrumented": 0.85, "pgo": 1.06}
ROUNDS = 34
RUNS_IN_A_HISTORY = 20


def samples(measurement: int, draw: random.Random) -> Iterator[tuple[object, ...]]:
    base = draw.uniform(0.01, 0.05)
    for variant, speedup in VARIANTS.items():
        typical = base / speedup / (1 if variant == "release" else draw.gauss(1, 0.03))
        for turn in range(ROUNDS):
            time = typical * draw.lognormvariate(0.3 if turn == 0 else 0, 0.01)
            counter = [{"name": "instructions", "value": round(time * 1e10)}]
            mode = "cold" if turn == 0 else "solo"
            yield measurement, variant, turn, mode, time, time, 1 << 24, None, json.dumps(counter)


def add_run(folder: Path, configurations: int) -> None:
    draw = random.Random(configurations)
    variants = [{"name": name, "contender": name != "instrumented"} for name in VARIANTS]
    details = {"project": "made-up", "command": "pgo run", "variants": variants}
    with sqlite3.connect(folder / ".pgo/runs.db") as database:
        query = database.execute
        stored = query("INSERT INTO runs VALUES (NULL, ?)", [json.dumps(details)]).lastrowid
        for index in range(configurations):
            cell = {"input": f"file-{index // 50}", "level": index // 5 % 10, "threads": index % 5}
            name = "job/" + ",".join(f"{axis}={value}" for axis, value in cell.items())
            pairs = [[axis, str(value)] for axis, value in cell.items()]
            text = json.dumps({"configuration": name, "workload": "job", "cell": pairs})
            row = query("INSERT INTO measurements VALUES (NULL, ?, ?, ?)", [stored, name, text])
            database.executemany(
                "INSERT INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                samples(row.lastrowid or 0, draw),
            )


def project(name: str, configurations: int, runs: int) -> Path:
    folder = fresh_folder(f"reports/{name}")
    run([PGO, "bench", "true", "--budget", "1ms"], folder)  # makes the database
    for _ in range(runs):
        add_run(folder, configurations)
    return folder


def cost(arguments: list[str], folder: Path, repeats: int = 3) -> str:
    """The best wall time, and the peak memory."""
    command = ["/usr/bin/time", "--format=%M", "--output=peak", PGO, *arguments, "--output=report"]
    seconds = min(run(command, folder)[1] for _ in range(repeats))
    return f"{seconds * 1000:,.0f} ms, {int((folder / 'peak').read_text()) / 1024:.0f} MiB"


def main() -> None:
    sizes = [int(each) for each in sys.argv[1:]] or [10, 50, 500, 10_000]
    rows = []
    for size in sizes:
        folder = project(str(size), size, 1)
        costs = [cost(["report", "--format", each], folder) for each in FORMATS]
        rows.append([f"{size:,}", f"{size * len(VARIANTS) * ROUNDS:,}", *costs])
    print_table(["configurations", "samples", *FORMATS], rows)

    size = sizes[len(sizes) // 2]
    folder = project("history", size, RUNS_IN_A_HISTORY)
    first, again = cost(["history"], folder, 1), cost(["history"], folder)
    print_table(
        ["pgo history of", "the first time", "after that"],
        [[f"{RUNS_IN_A_HISTORY} runs of {size} configurations", first, again]],
    )


if __name__ == "__main__":
    main()
