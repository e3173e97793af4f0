"""What the builds of the default search cost, beside a shell script that makes them with Ninja.

Usage: search_builds.py [RECIPE...], after projects.py has run the search on them. The script makes
each build with the same flags and profile, and trains those that are instrumented. pgo's time for
racing and measuring is left out, since the script does neither.
"""

import json
import sys

import by_hand
from common import ROOT, Recipe, fresh_folder, print_table, run, time_apart_from


def measure(name: str) -> list[str]:
    recipe = Recipe.load(name)
    searched = ROOT / "build/benchmarks/projects" / name
    result = json.loads((searched / "result.json").read_text())
    ours = time_apart_from(["racing", "timing", "checking"], result)

    # A variant that is built again to be shipped counts once.
    builds: dict[str, tuple[bool, list[str]]] = {}
    for line in (searched / ".pgo/logs/builds.jsonl").read_text().splitlines():
        entry = json.loads(line)
        flags = [" ".join(entry["flags"][stage]) for stage in ["compile", "link"]]
        is_instrumented = entry["variant"].startswith("instrumented")
        builds.setdefault(
            flags[0] if is_instrumented else entry["variant"], (is_instrumented, flags)
        )

    folder = fresh_folder(f"search-builds/{name}")
    lines = []
    for number, (is_instrumented, (options, link)) in enumerate(builds.values()):
        make = by_hand.train if is_instrumented else by_hand.build
        lines += make(recipe, folder, str(number), f"-Qunused-arguments {options}", link)
    theirs = run(by_hand.script(folder, lines), folder)[1]
    return [name, str(len(builds)), f"{theirs:.0f} s", f"{ours:.0f} s", f"{theirs / ours:.2f}×"]


if __name__ == "__main__":
    print_table(
        ["project", "builds", "script", "pgo run", "faster"],
        [measure(name) for name in sys.argv[1:] or ["sentencepiece", "tokenizer", "cmark"]],
    )
