"""Time and memory to merge and analyse 200 profiles of 100,000 functions, beside llvm-profdata."""

import os
import subprocess
import time
from pathlib import Path

import by_hand
from common import PGO, Recipe, fresh_folder, pgo, print_table

PROFILES = 200
FUNCTIONS = 100_000


def write_program(source: Path) -> None:
    """Every function runs in every configuration, and each configuration has its own hot ones."""
    source.mkdir()
    functions = "".join(f"void f{n}(void) {{}}\n" for n in range(FUNCTIONS))
    table = ", ".join(f"f{n}" for n in range(FUNCTIONS))
    (source / "main.c").write_text(f"""#include <stdlib.h>
{functions}
void (*const table[])(void) = {{{table}}};
int main(int argc, char** argv) {{
  const int hot = atoi(argv[1]) % 20;
  for (int n = 0; n < {FUNCTIONS}; ++n)
    for (int calls = n % 500 == hot ? 2000 : 1; calls > 0; --calls) table[n]();
}}
""")


def cost(command: list[str], folder: Path) -> list[str]:
    """Wall time, and the peak memory of the largest process."""
    start = time.perf_counter()
    child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert status == 0, command
    return [f"{time.perf_counter() - start:.1f} s", f"{usage.ru_maxrss / 1024:.0f} MiB"]


def main() -> None:
    folder = fresh_folder("merge")
    write_program(folder / "source")
    build = {"command": "cc main.c -o many", "program": "many"}
    workload = {"name": "w", "command": ["{program}", "{n}"], "overlap": True}
    workload["matrix"] = {"n": list(range(PROFILES))}
    # The build is made once and copied, so that training is timed without it.
    (folder / "source/once.sh").write_text(f"test -e many || {build['command']}\n")
    build["command"] = "sh once.sh"
    Recipe({"source": "source", "build": build, "workload": [workload]}).write(folder)
    built, _ = pgo(["build", "--variants", "instrumented"], folder)
    program = built["variants"]["instrumented"]["program"]

    each = f"mkdir -p raw/$0; PGOKIT_COUNTS=$PWD/raw/$0 {program} $0"
    runs = f"seq 0 {PROFILES - 1} | xargs -P {by_hand.JOBS} -n 1 sh -c '{each}'; rm raw/*/ledger"
    merge = [by_hand.PROFDATA, "merge", f"-j={by_hand.JOBS}", "raw", "-o", "merged.profdata"]
    print_table(
        ["step", "time", "peak memory"],
        [
            ["the 200 runs alone", cost(["sh", "-c", runs], folder)[0], ""],
            ["llvm-profdata merge alone", *cost(merge, folder)],
            ["pgo-train: runs, merge and analysis", *cost([PGO, "train"], folder)],
        ],
    )


if __name__ == "__main__":
    main()
