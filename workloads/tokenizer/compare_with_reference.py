#!/usr/bin/env python3
"""Checks that tok prints the same ids as Hugging Face's `tokenizers` package."""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import prepare
import stages
import vocabulary
from tokenizers import AddedToken, Tokenizer, normalizers

# The reference is slow, so each case takes one line in this many, starting at a different line.
TEXT_STEP = 4

REFERENCE_NORMALIZERS = {
    "none": None,
    "nfkc": normalizers.NFKC(),
    "bert": normalizers.BertNormalizer(),
}

AWKWARD_LINES = [
    "",
    " ",
    "   leading,  double and trailing   ",
    "tab\tvertical\x0bfeed\x0creturn\r",
    "nul\x00 bell\x07 separator\x1c delete\x7f next\x85line",
    "no\xa0break thin\u2009space wide\u3000space line\u2028paragraph\u2029 vowel\u180eseparator",
    "\ufeffsoft\xadhyphen zero\u200bwidth joi\u200dner \ufffd private\ue000 unassigned\u0378",
    "I'm sure they'll say it's we've, you're, he'd, DON'T and ''s",
    "İstanbul ΟΔΥΣΣΕΥΣ Straße ẞ ǅ Ångström \u212b",
    "\u0301cafe\u0301 café a\u0323\u0307 a\u0307\u0323 \u0958",
    "ﬁne ① ½ x² Ⅷ ⓐ ㌔ ㍿ ｶﾞｷﾞ Ｆｕｌｌ ™ … ´ \ufdfa",
    "한국어 \u1112\u1161\u11ab हिन्दी ภาษาไทย العربية עִבְרִית Русский",
    "漢字かなカナがぱ、。「」 \uf900 \U00020000 \U0002b820 \U0002b920",
    "😀😀 👩\u200d👩\u200d👧 🇩🇪 ❤\ufe0f 𝐁𝐨𝐥𝐝 \U0010ffff",
    "$1,234.50 + 6% <= a_b‿c ^ `d` | ~e ¿¡ «» — ٣٤",
    "▁ ▁▁marker a▁b ##piece ## Ġbyte <0x41>",
    *("a" * length for length in (100, 101, 500, 501)),
    "é" * 100,
    "=" * 333 + " " * 70 + "ab" * 200,
]


@dataclass(frozen=True)
class Case:
    path: Path
    options: list[str]
    reference: Tokenizer


def matrix_cases() -> Iterator[Case]:
    axes = product(stages.NORMALIZERS, stages.PRE_TOKENIZERS, vocabulary.MODELS)
    for normalizer, pre_tokenizer, model in axes:
        path = prepare.tokenizer_path(model, pre_tokenizer)
        reference = Tokenizer.from_file(str(path))
        reference.normalizer = REFERENCE_NORMALIZERS[normalizer]
        options = ["--normalizer", normalizer, "--pre-tokenizer", pre_tokenizer, "--model", model]
        yield Case(path, options, reference)


def settings_cases(scratch: Path) -> Iterator[Case]:
    """The settings that tok reads from a file and that the matrix leaves at one value."""
    bert = {"type": "BertNormalizer", "clean_text": True, "handle_chinese_chars": True}
    changes: list[tuple[str, str, dict[str, object]]] = [
        ("byte-level", "normalizer", {"type": "NFKC"}),
        ("byte-level", "normalizer", {**bert, "lowercase": False}),
        ("byte-level", "normalizer", {**bert, "lowercase": False, "strip_accents": True}),
        ("byte-level", "normalizer", {**bert, "lowercase": True, "strip_accents": False}),
        ("byte-level", "normalizer", {**bert, "lowercase": True, "clean_text": False}),
        ("byte-level", "normalizer", {**bert, "lowercase": True, "handle_chinese_chars": False}),
        ("byte-level", "pre_tokenizer", {"add_prefix_space": True}),
        ("byte-level", "pre_tokenizer", {"use_regex": False}),
        ("metaspace", "pre_tokenizer", {"prepend_scheme": "first", "split": False}),
        ("metaspace", "pre_tokenizer", {"prepend_scheme": "never", "replacement": "_"}),
        ("whitespace", "model", {"fuse_unk": True}),
        ("whitespace", "model", {"unk_token": None}),
    ]
    for number, (pre_tokenizer, section, settings) in enumerate(changes):
        document = json.loads(prepare.tokenizer_path("bpe", pre_tokenizer).read_bytes())
        document[section] = (document[section] or {}) | settings
        reference = Tokenizer.from_str(json.dumps(document))
        reference.add_tokens(
            [
                AddedToken("Debian", normalized=True),
                AddedToken("<left>", lstrip=True, normalized=False),
                AddedToken("<left>right", rstrip=True, normalized=False),
            ]
        )
        path = scratch / f"{number}.{section}.json"
        reference.save(str(path))
        yield file_case(path)


def file_case(path: Path) -> Case:
    return Case(path, [], Tokenizer.from_file(str(path)))


def awkward_lines(reference: Tokenizer, seed: int) -> list[str]:
    """The fixed lines, added tokens in every position, and random splices of both."""
    lines = list(AWKWARD_LINES)
    for _, added in sorted(reference.get_added_tokens_decoder().items()):
        token = added.content
        lines += [token, f"{token}a{token}{token}b", f"a \u3000{token}  b {token[:-1]} {token} "]
        lines.append(token.swapcase())
    fragments = [word[:12] for line in lines for word in line.split(" ")] + [" "] * 50
    generator = random.Random(seed)
    return lines + ["".join(generator.choices(fragments, k=8)) for _ in range(200)]


def count_differences(tok: Path, case: Case, lines: list[str], scratch: Path) -> int:
    input_path = scratch / "input.txt"
    input_path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    command = [str(tok), "--tokenizer", str(case.path), *case.options, str(input_path)]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    differences = 0
    for line, actual in zip(lines, output.splitlines(), strict=True):
        expected = " ".join(map(str, case.reference.encode(line, add_special_tokens=False).ids))
        if actual != expected:
            if differences == 0:
                print(case.path.name, *case.options, f"first differs on {line!a}")
                print(f"  tok:       {actual}\n  reference: {expected}")
            differences += 1
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tok", type=Path, help="the built program")
    parser.add_argument("files", type=Path, nargs="*", help="further tokenizer.json files")
    arguments = parser.parse_args()

    prepare.prepare()
    text = [
        line
        for path in (prepare.TRAINING_TEXT, prepare.HELD_OUT_TEXT)
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    compared = differences = 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        own_cases = [*matrix_cases(), *settings_cases(scratch)]
        runs = [(case, text[n % TEXT_STEP :: TEXT_STEP]) for n, case in enumerate(own_cases)]
        runs += [(file_case(path), text) for path in arguments.files]
        for seed, (case, real_lines) in enumerate(runs):
            lines = awkward_lines(case.reference, seed) + real_lines
            differences += count_differences(arguments.tok.resolve(), case, lines, scratch)
            compared += len(lines)
    print(f"{len(runs)} tokenizers, {compared} lines compared, {differences} differ")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
