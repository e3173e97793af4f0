"""Kills pgo-train and pgo run at seeded random moments, and checks that nothing is lost or left."""

import argparse
import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from common import PGO, Json, Recipe, fresh_folder, pgo, print_table, run

CONFIGURATIONS = 6
JOBS = 2
COMMANDS = {
    "pgo-train": ["train", f"--jobs={JOBS}"],
    "pgo run": ["run", f"--jobs={JOBS}", "--variants=release,pgo", "--budget=1ms"],
}
KILLS = [
    ("INT", "group"),
    ("TERM", "pgo"),
    ("KILL", "pgo"),
    ("KILL", "group"),
    ("KILL", "supervisor"),
]
MARK = "PGOKIT_KILLS_TRIAL"

# It forks a child into a session of its own. While training, it notes its start in a file.
PROGRAM = """#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile int sink;
__attribute__((noinline)) void work(void) { sink = 1; }
int main(int argc, char** argv) {
  int times = 0;
  if (fscanf(fopen(argv[1], "r"), "%d", &times) != 1) return 1;
  if (argc > 3) {
    FILE* trace = fopen(argv[3], "a");
    fprintf(trace, "%s\\n", argv[2]);
    fclose(trace);
  }
  if (fork() == 0) setsid();
  for (int n = times * atoi(argv[2]); n > 0; --n) work();
  if (argc > 3) usleep(10000);
  wait(NULL);
}
"""


def write_project(folder: Path) -> None:
    (folder / "source").mkdir()
    (folder / "source/main.c").write_text(PROGRAM)
    (folder / "held-out").write_text("7")
    trained = {"name": "train", "command": "{program} {input} {n} trace", "overlap": True}
    trained |= {"matrix": {"n": list(range(1, CONFIGURATIONS + 1))}, "train": {"input": "input"}}
    timed = {"name": "time", "command": "{program} {input} 1", "eval": {"input": "held-out"}}
    build = {"command": "cc -O2 main.c -o tiny", "program": "tiny"}
    Recipe({"source": "source", "build": build, "workload": [trained, timed]}).write(folder)


def prepare(folder: Path, calls: int, is_cold: bool) -> None:
    (folder / "input").write_text(str(calls))
    (folder / "trace").write_text("")
    if is_cold:
        pgo(["clean"], folder)


def stored(folder: Path) -> Json:
    """The counts that the manifest gives, and the bytes of the profile that it names."""
    manifest = json.loads((folder / "profiles/manifest.json").read_text())
    profile = (folder / "profiles" / manifest["profile"]["file"]).read_bytes()
    return {"counts": [each["count"] for each in manifest["configurations"]], "profile": profile}


def our_processes() -> dict[int, bytes]:
    """Those that this script started, however far below it, with their commands."""
    found = {}
    for entry in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if f"{MARK}={os.getpid()}\0".encode() in (entry / "environ").read_bytes():
                found[int(entry.name)] = (entry / "cmdline").read_bytes()
    return found


def kill(child: subprocess.Popen[bytes], name: str, target: str, dice: random.Random) -> bool:
    """Whether there was still something to kill."""
    number = signal.Signals["SIG" + name]
    victims = [child.pid]
    if target == "supervisor":
        victims = [each for each, words in our_processes().items() if b"-supervisor" in words]
    if child.poll() is not None or not victims:
        return False
    try:
        (os.killpg if target == "group" else os.kill)(dice.choice(victims), number)
    except ProcessLookupError:
        return False
    return True


def past_runs(folder: Path) -> int:
    """Stops the script if the database is damaged, or holds half a run."""
    with contextlib.closing(sqlite3.connect(folder / ".pgo/runs.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        (runs,) = database.execute("SELECT count(*) FROM runs").fetchone()
        sampled = "SELECT count(DISTINCT run) FROM measurements JOIN samples ON measurement = id"
        assert database.execute(sampled).fetchone() == (runs,)
    return int(runs)


def faults_after_kill(folder: Path, command: list[str], before: Json, wanted: Json) -> list[str]:
    faults = []
    deadline = time.monotonic() + 5
    while (left := our_processes()) and time.monotonic() < deadline:
        time.sleep(0.01)
    if left:
        faults.append(f"still running: {left}")
    if stored(folder) not in (before, wanted):
        faults.append("the stored profile is neither the old nor the new one")
    resumed = subprocess.run([PGO, *command], cwd=folder, capture_output=True, text=True)
    if resumed.returncode != 0:
        return [*faults, f"the next command failed: {resumed.stderr[-1000:]}"]
    if stored(folder) != wanted:
        faults.append("the resumed counts differ")
    if len(names := os.listdir(folder / "profiles")) != 2:
        faults.append(f"profiles/ holds {names}")
    if len(runs := (folder / "trace").read_text().split()) > CONFIGURATIONS + JOBS:
        faults.append(f"finished configurations ran again: {runs}")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    dice = random.Random(options.seed)
    os.environ[MARK] = str(os.getpid())
    folder = fresh_folder("kills")
    write_project(folder)

    # Trials alternate between two inputs, so that each has a new profile to store.
    undisturbed = {}
    for calls in (100, 200):
        prepare(folder, calls, True)
        pgo(["train"], folder)
        undisturbed[calls] = stored(folder)
    durations = {}
    for title, command in COMMANDS.items():
        for is_cold in (True, False):
            prepare(folder, calls := 300 - calls, is_cold)
            durations[title, is_cold] = run([PGO, *command], folder)[1]

    done: Counter[tuple[str, str, str]] = Counter()
    faulty: Counter[tuple[str, str, str]] = Counter()
    while done.total() < options.kills:
        title, is_cold = dice.choice(list(durations))
        name, target = KILLS[done.total() % len(KILLS)]
        before, runs_before = stored(folder), past_runs(folder)
        prepare(folder, calls := 300 - calls, is_cold)
        delay = dice.uniform(0, durations[title, is_cold])
        child = subprocess.Popen(
            [PGO, *COMMANDS[title]],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        time.sleep(delay)
        was_killed = kill(child, name, target, dice)
        child.wait(timeout=60)
        faults = [] if past_runs(folder) >= runs_before else ["past runs were lost"]
        faults += faults_after_kill(folder, COMMANDS[title], before, undisturbed[calls])
        done[title, name, target] += was_killed
        if faults:
            faulty[title, name, target] += 1
            print(f"{title}, SIG{name} to {target} at {delay:.3f} s: {faults}", file=sys.stderr)
            shutil.copytree(folder, fresh_folder(f"kills-{done.total()}") / "project", True)

    print_table(
        ["command", "signal", "sent to", "kills", "faults"],
        [[*key, str(done[key]), str(faulty[key])] for key in sorted(done)],
    )
    sys.exit(1 if faulty else 0)


if __name__ == "__main__":
    main()
