"""What normalising and protecting untrained code do, beside the plain sum of the counts.

Usage: weights.py [RECIPE...]. Each figure is the speed-up over release on all held-out
configurations, with the worst configuration's in brackets.
"""

import shutil
import sys

from common import Recipe, fresh_folder, overall, pgo, print_table

# normalize, protect_untrained, and whether only the first configuration is trained on
SETTINGS = {
    "sum": (False, False, False),
    "normalised": (True, False, False),
    "protected": (False, True, False),
    "both": (True, True, False),
    "one": (False, False, True),
    "one-protected": (False, True, True),
}


def measure(name: str) -> list[str]:
    recipe = Recipe.load(name)
    folder = fresh_folder(f"weights/{name}")
    recipe.write(folder)
    first = pgo(["plan"], folder)[0]["configurations"][0]["name"]
    for label, (normalize, protect, only_first) in SETTINGS.items():
        recipe.write(folder, train={"normalize": normalize, "protect_untrained": protect})
        shutil.rmtree(folder / "profiles", ignore_errors=True)  # a part replaces no whole profile
        pgo(["train", *(["--only", first] if only_first else [])], folder)
        shutil.copy(pgo(["build"], folder)[0]["variants"]["pgo"]["program"], folder / label)
    recipe.write(folder, variant={label: {"prebuilt": label} for label in SETTINGS})
    variants = ",".join(["release", *SETTINGS])
    result, _ = pgo(["bench", "--variants", variants, "--budget", "35s"], folder)
    figures = [overall(result, label) for label in SETTINGS]
    return [name, *(f"{each['speedup']:.3f} ({each['worst']['speedup']:.2f})" for each in figures)]


if __name__ == "__main__":
    names = sys.argv[1:] or ["tokenizer", "lua", "cmark"]
    print_table(["project", *SETTINGS], [measure(name) for name in names])
