"""Every real project, from scratch.

Usage: projects.py [NAME...]. With Clang, `pgo run` searches, and its winner is then timed beside
builds made by hand, in one run on held-out inputs, and sampled with perf. The other toolchains run
the three-way loop. The results stay in build/benchmarks/projects/, for search_builds.py.
"""

import json
import re
import shlex
import statistics
import sys
from collections import Counter
from pathlib import Path

import by_hand
from common import Json, Recipe, fresh_folder, interval, overall, pgo, print_table, run

SEARCHED = ["tokenizer", "lua", "cmark", "sentencepiece", "zstd"]
ALLOCATOR = re.compile(r"alloc|free|unlink_chunk|operator (new|delete)")
THREE_WAY: dict[str, tuple[str, Json]] = {
    "lua-gcc": ("lua", {"cc": "gcc"}),
    "pulldown-cmark": ("pulldown-cmark", {}),
}


def loop(name: str) -> tuple[Recipe, Json, float]:
    recipe_name, settings = THREE_WAY.get(name, (name, {}))
    recipe = Recipe.load(recipe_name)
    recipe.settings["build"] |= settings
    folder = fresh_folder(f"projects/{name}")
    recipe.write(folder)
    three_way = ["--variants", "release,instrumented,pgo", "--budget", "20s"]
    result, seconds = pgo(["run", *(three_way if name in THREE_WAY else [])], folder)
    (folder / "result.json").write_text(json.dumps(result))
    return recipe, result, seconds


def against_hand(name: str, recipe: Recipe, winner: str) -> Json:
    folder = fresh_folder(f"projects/{name}-by-hand")
    lines = by_hand.train(recipe, folder)
    lines += by_hand.build(recipe, folder, "base")
    lines += by_hand.build(recipe, folder, "plain", by_hand.use(folder))
    lines += by_hand.build(
        recipe, folder, "thin", f"{by_hand.use(folder)} -flto=thin", "-fuse-ld=lld"
    )
    run(by_hand.script(folder, lines), folder)
    programs = {each: by_hand.program(recipe, folder, each) for each in ["base", "plain", "thin"]}
    programs["ours"] = winner
    recipe.write(folder, variant={each: {"prebuilt": file} for each, file in programs.items()})
    return pgo(["bench", "--variants", ",".join(programs), "--budget", "25s"], folder)[0]


def where_time_goes(name: str, recipe: Recipe, winner: str) -> list[str]:
    """The shares of the winner's own code, its allocator, other libraries and the kernel."""
    folder = fresh_folder(f"projects/{name}-perf")
    data = folder / "perf.data"
    runs = by_hand.script(
        folder, [f"{shlex.join(each)} > /dev/null" for each in recipe.commands("eval", winner)]
    )
    home = Path(recipe.settings["workload"][0]["directory"])
    run(["perf", "record", "-e", "cpu-clock", "-F", "5000", "-o", data, *runs], home)
    report = [
        "perf",
        "report",
        "-i",
        str(data),
        "--stdio",
        "-q",
        "-n",
        "-t",
        "\t",
        "--sort",
        "dso,sym",
    ]
    samples: Counter[str] = Counter()
    for line in filter(None, run(report, folder)[0].splitlines()):
        _, count, file, symbol = (part.strip() for part in line.split("\t", 3))
        if file == Path(winner).name:
            part = "own"
        elif symbol.startswith("[k]"):
            part = "kernel"
        else:
            part = "allocator" if ALLOCATOR.search(symbol) else "libraries"
        samples[part] += int(count)
    parts = ["own", "allocator", "libraries", "kernel"]
    return [name, *(f"{samples[part] / samples.total():.0%}" for part in parts)]


def main(names: list[str]) -> None:
    loops = []
    contests = {}
    shares = []
    for name in names:
        recipe, result, seconds = loop(name)
        chosen = overall(result, result["chosen"])
        loops.append(
            [
                name,
                result["compiler"],
                *(interval(overall(result, variant)) for variant in ["instrumented", "pgo"]),
                result["chosen"],
                interval(chosen),
                f"{chosen['worst']['speedup']:.3f}",
                result["verdict"],
                f"{seconds:.0f} s",
            ]
        )
        if name in SEARCHED:
            winner = result["variants"][result["chosen"]]["program"]
            contests[name] = against_hand(name, recipe, winner)
            shares.append(where_time_goes(name, recipe, winner))
    header = ["project", "compiler", "instrumented", "pgo", "chosen", "its speed-up", "its worst"]
    print_table([*header, "verdict", "time"], loops)

    if contests:
        variants = ["plain", "thin", "ours"]
        figures = {name: [overall(contests[name], each) for each in variants] for name in contests}
        means = [
            statistics.geometric_mean(figure["speedup"] for figure in column)
            for column in zip(*figures.values(), strict=True)
        ]
        print_table(
            ["project", "PGO by hand", "PGO + ThinLTO by hand", "pgo run"],
            [[name, *map(interval, row)] for name, row in figures.items()]
            + [["geometric mean", *(f"{mean:.3f}" for mean in means)]],
        )
        print_table(["project", "own code", "allocator", "other libraries", "kernel"], shares)


if __name__ == "__main__":
    main(sys.argv[1:] or [*SEARCHED, *THREE_WAY])
