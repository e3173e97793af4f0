"""Every real project, from scratch.

Usage: projects.py [NAME...]. With Clang, `pgo run` searches, and its winner is then timed beside
builds made by hand, in one run on held-out inputs. The other toolchains run the three-way loop.
"""

import json
import statistics
import sys

import by_hand
from common import Json, Recipe, fresh_folder, interval, overall, pgo, print_table, run

SEARCHED = ["tokenizer", "lua", "cmark", "sentencepiece", "zstd"]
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


def main(names: list[str]) -> None:
    loops = []
    contests = {}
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


if __name__ == "__main__":
    main(sys.argv[1:] or [*SEARCHED, *THREE_WAY])
