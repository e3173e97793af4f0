"""What the benchmarks share. They run the pgo in build/, or the one that $PGO names."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PGO = os.environ.get("PGO", str(ROOT / "build/bin/pgo"))
Json = dict[str, Any]


def fresh_folder(name: str) -> Path:
    folder = ROOT / "build/benchmarks" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def run(command: Sequence[str | Path], folder: Path) -> tuple[str, float]:
    """Gives the command's output and wall time, and stops the benchmark if it fails."""
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode != 0:
        sys.exit(f"{command} failed in {folder}:\n{done.stdout[-2000:]}{done.stderr[-4000:]}")
    return done.stdout, seconds


def pgo(arguments: Sequence[str | Path], folder: Path) -> tuple[Json, float]:
    output, seconds = run([PGO, *arguments, "--json"], folder)
    return json.loads(output), seconds


def time_apart_from(activities: Sequence[str], result: Json, wall: float | None = None) -> float:
    """A command's wall time, by default as it reported it, less that of some activities."""
    spent = {each["activity"]: float(each["time"]) for each in result["time_spent"]}
    return (wall or sum(spent.values())) - sum(spent.get(each, 0) for each in activities)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print(flush=True)


def overall(result: Json, variant: str) -> Json:
    """A variant's geometric mean in a run's JSON. The baseline's is 1."""
    level = {"speedup": 1, "low": 1, "high": 1, "worst": {"speedup": 1}}
    return next((each for each in result["overall"] if each["variant"] == variant), level)


def interval(figure: Json) -> str:
    return f"{figure['speedup']:.3f} ({figure['low']:.3f} to {figure['high']:.3f})"


def toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{json.dumps(k)} = {toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


@dataclass
class Recipe:
    """A project of workloads/, prepared, and set to run from any folder."""

    settings: Json

    @staticmethod
    def load(name: str) -> "Recipe":
        home = ROOT / "workloads" / name
        run([home / "prepare"], home)
        settings = tomllib.loads((home / "pgo.toml").read_text())
        settings["source"] = str(home / settings.get("source", "."))
        settings["profiles"] = "profiles"
        for workload in settings["workload"]:
            workload["directory"] = str(home)
        return Recipe(settings)

    def write(self, folder: Path, **changes: object) -> None:
        settings = self.settings | changes
        lines = [f"{key} = {toml(value)}\n" for key, value in settings.items()]
        (folder / "pgo.toml").write_text("".join(lines))

    def commands(self, phase: str, program: str) -> list[list[str]]:
        """One for each configuration, in pgo's order."""
        commands = []
        for workload in self.settings["workload"]:
            matrix = workload.get("matrix", {})
            for cell in itertools.product(*matrix.values()):
                values = dict(zip(matrix, cell, strict=True)) | {"program": program}
                values |= {key: fill(text, values) for key, text in workload[phase].items()}
                commands.append([fill(word, values) for word in workload["command"]])
        return commands


def fill(text: str, values: Json) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: str(values[match[1]]), text)
