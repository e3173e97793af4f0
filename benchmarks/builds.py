"""What the builds of the three-way loop cost, beside a shell script that makes them with Ninja.

Usage: builds.py [RECIPE...]. Both sides build, train and merge from scratch on all cores; pgo's
time for measuring is left out, since the script measures nothing. Then nothing is changed, and then
one source: first so that the profile stays the same, and then so that it changes.
"""

import shutil
import statistics
import sys
from pathlib import Path

import by_hand
from common import Json, Recipe, fresh_folder, pgo, print_table, run, time_apart_from

EDITED = {
    "sentencepiece": "src/bpe_model.cc",
    "tokenizer": "src/bpe.cpp",
    "cmark": "src/inlines.c",
    "lua": "src/ltable.c",
    "zstd": "lib/compress/zstd_fast.c",
}
NEVER_RUNS = "\nint added_function(void) { return 1; }\n"
RUNS = "\nvolatile int added;\n__attribute__((constructor)) void starter(void) { added = 1; }\n"
MEASURING = ["timing", "checking"]
REPEATS = 2


def with_private_source(name: str, folder: Path) -> Recipe:
    recipe = Recipe.load(name)
    skipped = shutil.ignore_patterns("data", ".pgo")
    shutil.copytree(recipe.settings["source"], folder / "source", ignore=skipped)
    recipe.settings["source"] = str(folder / "source")
    return recipe


def without(workload: Json, key: str) -> Json:
    return {name: value for name, value in workload.items() if name != key}


def by_script(name: str, recipe: Recipe) -> float:
    folder = fresh_folder(f"builds/{name}-by-hand")
    lines = by_hand.train(recipe, folder)
    lines += by_hand.build(recipe, folder, "release")
    lines += by_hand.build(recipe, folder, "pgo", by_hand.use(folder))
    return run(by_hand.script(folder, lines), folder)[1]


def loop(folder: Path, left_out: list[str]) -> float:
    arguments = ["run", "--variants", "release,instrumented,pgo", "--budget", "1ms"]
    return time_apart_from(left_out, *pgo(arguments, folder))


def measure(name: str) -> list[str]:
    folder = fresh_folder(f"builds/{name}")
    recipe = with_private_source(name, folder)
    nothing = {"name": "nothing", "command": ["true", "{n}"], "eval": {"n": 1}}
    trained = [without(each, "eval") for each in recipe.settings["workload"]]
    recipe.write(folder, workload=[*trained, nothing])

    ours, theirs, building = [], [], []
    for _ in range(REPEATS):
        theirs.append(by_script(name, recipe))
        shutil.rmtree(folder / ".pgo", ignore_errors=True)
        ours.append(loop(folder, MEASURING))
        building.append(time_apart_from([*MEASURING, "training"], pgo(["report"], folder)[0]))
    cold = statistics.mean(building)
    unchanged = statistics.median(
        pgo(["train"], folder)[1] + pgo(["build"], folder)[1] for _ in range(5)
    )

    edits = []
    for text in [NEVER_RUNS, RUNS]:
        with (folder / "source" / EDITED[name]).open("a") as source:
            source.write(text)
        edits.append(loop(folder, [*MEASURING, "training"]))
    return [
        name,
        f"{statistics.mean(theirs):.1f} s",
        f"{statistics.mean(ours):.1f} s",
        f"{sum(theirs) / sum(ours):.2f}×",
        f"{unchanged:.2f} s",
        *(f"{seconds:.1f} s ({seconds / cold:.0%})" for seconds in edits),
    ]


if __name__ == "__main__":
    print_table(
        ["project", "script", "pgo run", "faster", "unchanged", "edit", "edit and new profile"],
        [measure(name) for name in sys.argv[1:] or ["sentencepiece", "tokenizer", "cmark"]],
    )
