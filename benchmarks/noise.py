"""How well `pgo bench` measures, beside hyperfine with the same wall time.

Each command is compared with itself, so the true speed-up is 1. The three methods take turns, and
pgo's budget is the time that hyperfine just took.
"""

import gzip
import json
import math
import statistics
from pathlib import Path

from common import ROOT, Json, fresh_folder, pgo, print_table, run

# Each with hyperfine's runs a side, and the number of trials.
COMMANDS = [
    ("gzip -c small", 60, 20),
    ("sort --parallel=1 -f text", 30, 12),
    ("gzip -c text", 15, 12),
    ("xz -c text", 8, 5),
    ("xz -c large", 8, 3),
]
SPIN = """#include <stdlib.h>
int main(int argc, char** argv) {
  volatile unsigned long state = 1;
  for (long n = atol(argv[1]); n > 0; --n) state = state * 6364136223846793005UL % 1000003;
}
"""


def write_inputs(folder: Path) -> None:
    languages = ["en", "de", "ja", "zh-cn"]
    run([ROOT / "tools/install-packages", *(f"debian-reference-{x}" for x in languages)], folder)
    run([ROOT / "tools/install-packages", "hyperfine", "xz-utils"], folder)
    books = Path("/usr/share/debian-reference")
    texts = [gzip.open(books / f"debian-reference.{x}.txt.gz").read() for x in languages]
    (folder / "small").write_bytes(texts[0][:130_000])
    (folder / "text").write_bytes(texts[0] + texts[1][:400_000])
    (folder / "large").write_bytes(b"".join(texts))
    (folder / "spin.c").write_text(SPIN)
    run(["cc", "-O2", "spin.c", "-o", "spin"], folder)


def hyperfine(commands: list[str], runs: int, folder: Path) -> tuple[list[Json], float]:
    options = ["-N", "--warmup=1", f"--runs={runs}", "--style=none", "--export-json=out.json"]
    _, seconds = run(["hyperfine", *options, *commands], folder)
    return json.loads((folder / "out.json").read_text())["results"], seconds


def rms(speedups: list[float]) -> float:
    return math.sqrt(statistics.fmean(math.log(each) ** 2 for each in speedups))


def against_itself(folder: Path) -> None:
    rows = []
    ours: list[Json] = []
    pooled: list[list[float]] = [[], [], []]
    for command, runs, trials in COMMANDS:
        speedups: list[list[float]] = [[], [], []]
        seconds = [0.0, 0.0, 0.0]
        for _ in range(trials):
            (first, second), budget = hyperfine([command, command], runs, folder)
            speedups[0].append(first["mean"] / second["mean"])
            seconds[0] += budget
            for method, options in [(1, []), (2, ["--overlap"])]:
                bench = ["bench", command, command, "--budget", f"{budget:.4f}s", *options]
                result, took = pgo(bench, folder)
                ours.append(result["comparisons"][0])
                speedups[method].append(ours[-1]["speedup"])
                seconds[method] += took
        for everything, these in zip(pooled, speedups, strict=True):
            everything += these
        times = " / ".join(f"{each / trials:.1f}" for each in seconds)
        rows.append([f"`{command}`", f"{first['median'] * 1e3:.0f} ms", str(trials), times])
        rows[-1] += errors(speedups)
    rows.append(["all", "", str(len(pooled[0])), "", *errors(pooled)])
    header = ["command", "one run", "trials", "seconds a trial"]
    print_table([*header, "hyperfine", "pgo bench", "with --overlap"], rows)

    false_calls = sum(each["outcome"] in ("faster", "slower") for each in ours)
    covering = sum(each["low"] <= 1 <= each["high"] for each in ours)
    print(f"Of {len(ours)} comparisons, {false_calls} were false, and {covering} intervals held 1.")


def errors(speedups: list[list[float]]) -> list[str]:
    theirs, *ours = map(rms, speedups)
    return [f"{theirs:.2%}", *(f"{each:.2%} ({each / theirs:.2f}×)" for each in ours)]


def planted_slowdown(folder: Path) -> None:
    (timed,), _ = hyperfine(["./spin 10000000"], 5, folder)
    turns = round(10_000_000 * 0.05 / timed["median"])
    commands = [f"./spin {turns}", f"./spin {round(turns * 1.02)}"]
    trials = [pgo(["bench", *commands, "--overlap", "--budget", "9.8s"], folder) for _ in range(10)]
    found = sum(result["comparisons"][0]["outcome"] == "slower" for result, _ in trials)
    longest = max(seconds for _, seconds in trials)
    print(
        f"A 2% slowdown of a 50 ms command was found {found} times in 10, within {longest:.1f} s."
    )


def overhead(folder: Path) -> None:
    """For `true`: the time that each tool reports, and the time that it takes for each run."""
    reported: list[list[float]] = [[], []]
    taken: list[list[float]] = [[], []]
    for _ in range(5):
        (timed,), seconds = hyperfine(["true"], 2000, folder)
        reported[0].append(timed["median"])
        taken[0].append(seconds / 2001)
        result, seconds = pgo(["bench", "true", "--budget", f"{seconds:.4f}s"], folder)
        series = result["configurations"][0]["variants"]["true"]
        reported[1].append(series["median"])
        taken[1].append(seconds / (series["runs"] + len(series["cold"])))
    print()
    print_table(
        ["`true`", "hyperfine -N", "pgo bench"],
        [
            [label, *(f"{statistics.median(each) * 1e6:.0f} µs" for each in figures)]
            for label, figures in [("reported time", reported), ("wall time a run", taken)]
        ],
    )


if __name__ == "__main__":
    work = fresh_folder("noise")
    write_inputs(work)
    overhead(work)
    planted_slowdown(work)
    against_itself(work)
