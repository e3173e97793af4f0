"""The three-way loop's result, and its wall time beside the same steps in a shell script.

Usage: loop.py [RECIPE...]. The script makes the same builds, trains on as many cores, and makes
exactly as many timed runs of each variant, with their output compared once.
"""

import shlex
import sqlite3
import sys

import by_hand
from common import PGO, Recipe, fresh_folder, interval, overall, pgo, print_table, run

VARIANTS = ["release", "instrumented", "pgo"]


def measure(name: str) -> list[str]:
    recipe = Recipe.load(name)
    ours = fresh_folder(f"loop/{name}")
    recipe.write(ours)
    result, our_time = pgo(["run", "--variants", ",".join(VARIANTS), "--budget", "30s"], ours)
    run([PGO, "report", "--output", "report.txt"], ours)
    query = (
        "SELECT count(*) FROM samples WHERE variant = ? GROUP BY measurement ORDER BY measurement"
    )
    database = sqlite3.connect(ours / ".pgo/runs.db")

    folder = fresh_folder(f"loop/{name}-by-hand")
    lines = by_hand.train(recipe, folder)
    lines += by_hand.build(recipe, folder, "release")
    lines += by_hand.build(recipe, folder, "pgo", by_hand.use(folder))
    lines.append("export LLVM_PROFILE_FILE=/dev/null")
    for variant in VARIANTS:
        commands = recipe.commands("eval", by_hand.program(recipe, folder, variant))
        counts = database.execute(query, [variant]).fetchall()
        for index, (command, (count,)) in enumerate(zip(commands, counts, strict=True)):
            output = f"{folder}/{variant}.{index}"
            lines.append(f"{shlex.join(command)} > {output}; cmp {output} {folder}/release.{index}")
            lines += [f"{shlex.join(command)} > /dev/null"] * (count - 1)
    _, their_time = run(by_hand.script(folder, lines), folder)

    return [
        name,
        *(interval(overall(result, variant)) for variant in VARIANTS[1:]),
        f"{our_time:.1f} s",
        f"{their_time:.1f} s",
        f"{our_time / their_time:.3f}",
    ]


if __name__ == "__main__":
    print_table(
        ["project", "instrumented", "pgo", "pgo run", "shell script", "ratio"],
        [measure(name) for name in sys.argv[1:] or ["tokenizer", "cmark"]],
    )
