"""The shell lines with which a maintainer would do PGO on a recipe with Clang alone."""

import os
import shlex
from pathlib import Path

from common import Recipe

CC, CXX, PROFDATA = "clang-22", "clang++-22", "llvm-profdata-22"
JOBS = len(os.sched_getaffinity(0))


def program(recipe: Recipe, folder: Path, variant: str) -> str:
    return str(folder / variant / recipe.settings["build"]["program"])


def build(recipe: Recipe, folder: Path, variant: str, flags: str = "", link: str = "") -> list[str]:
    settings = recipe.settings["build"]
    source = shlex.quote(str(Path(recipe.settings["source"], settings.get("subdir", ""))))
    into = shlex.quote(str(folder / variant))
    args = shlex.join(settings.get("args", []))
    targets = shlex.join(settings.get("targets", []))
    env = f"CC={CC} CXX={CXX} CFLAGS='{flags}' CXXFLAGS='{flags}' LDFLAGS='{flags} {link}'"
    if settings["system"] == "cmake":
        return [
            f"{env} cmake -S {source} -B {into} -GNinja -DCMAKE_BUILD_TYPE=Release {args}",
            f"cmake --build {into} --parallel {JOBS} --target {targets}",
        ]
    if settings["system"] == "meson":
        return [
            f"AR=llvm-ar-22 {env} meson setup {into} {source} --buildtype=release {args}",
            f"meson compile -C {into} --jobs {JOBS} {targets}",
        ]
    make = shlex.join(settings["command"])
    return [f"cp -r {source} {into}", f"{make} -C {into} -j{JOBS} CC='{CC} {flags} {link}'"]


def train(
    recipe: Recipe,
    folder: Path,
    variant: str = "instrumented",
    flags: str = "-fprofile-generate",
    link: str = "",
) -> list[str]:
    """Builds an instrumented variant, and leaves its profile in `folder`."""
    commands = recipe.commands("train", program(recipe, folder, variant))
    stem = folder / variant
    Path(f"{stem}.runs").write_text("".join(f"{shlex.join(each)}\n" for each in commands))
    return [
        *build(recipe, folder, variant, flags, link),
        f"cd {shlex.quote(recipe.settings['workload'][0]['directory'])}",
        f"LLVM_PROFILE_FILE={stem}.raw/%p.profraw "
        f"xargs -P {JOBS} -L 1 env < {stem}.runs > /dev/null",
        f"{PROFDATA} merge {stem}.raw -o {stem}.profdata",
    ]


def use(folder: Path) -> str:
    return f"-fprofile-use={folder}/instrumented.profdata"


def script(folder: Path, lines: list[str]) -> list[str]:
    (folder / "by-hand.sh").write_text("".join(f"{line}\n" for line in lines))
    return ["sh", "-e", str(folder / "by-hand.sh")]
