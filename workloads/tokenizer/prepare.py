#!/usr/bin/env python3
"""Writes the texts and vocabularies that pgo.toml needs into data/, unless they are up to date."""

import hashlib
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import corpus
import stages
import vocabulary

FOLDER = Path(__file__).resolve().parent
DATA = FOLDER / "data"
STAMP = DATA / "stamp"
TRAINING_TEXT = DATA / "train.txt"
HELD_OUT_TEXT = DATA / "held-out.txt"


def tokenizer_path(model: str, pre_tokenizer: str) -> Path:
    return DATA / f"{model}.{pre_tokenizer}.json"


def tokenizer_json(pre_tokenizer: stages.PreTokenizer, model: dict[str, object]) -> str:
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    document = {
        "version": "1.0",
        "added_tokens": [
            {"id": token_id, "content": token, "special": True, **flags}
            for token_id, token in enumerate(vocabulary.SPECIAL_TOKENS)
        ],
        "normalizer": None,
        "pre_tokenizer": pre_tokenizer.json,
        "model": model,
    }
    return json.dumps(document, ensure_ascii=False, separators=(",", ":")) + "\n"


def trained_tokenizers(lines: list[str]) -> Iterator[tuple[Path, str]]:
    """A vocabulary serves all normalizers, so each of them normalizes a share of the lines."""
    normalizers = stages.NORMALIZERS.values()
    normalized = [
        normalize(line)
        for part, normalize in enumerate(normalizers)
        for line in lines[part :: len(normalizers)]
    ]
    characters = " ".join(sorted(set("".join(lines))))
    every_spelling = " ".join(normalize(characters) for normalize in normalizers)
    for name, pre_tokenizer in stages.PRE_TOKENIZERS.items():
        word_counts = Counter(word for line in normalized for word in pre_tokenizer.split(line))
        alphabet = set(pre_tokenizer.base_alphabet).union(
            *pre_tokenizer.split(every_spelling), *word_counts
        )
        pieces = vocabulary.learn_pieces(word_counts, sorted(alphabet))
        for model, train in vocabulary.MODELS.items():
            yield tokenizer_path(model, name), tokenizer_json(pre_tokenizer, train(pieces))


def fingerprint() -> str:
    """Covers the outputs too, so that a missing or edited file is written again."""
    scripts = [FOLDER / f"{name}.py" for name in ("prepare", "corpus", "stages", "vocabulary")]
    tokenizers = [tokenizer_path(m, p) for m in vocabulary.MODELS for p in stages.PRE_TOKENIZERS]
    digest = hashlib.sha256()
    for path in [*scripts, *corpus.SOURCES.values(), TRAINING_TEXT, HELD_OUT_TEXT, *tokenizers]:
        digest.update(hashlib.sha256(path.read_bytes() if path.exists() else b"").digest())
    return digest.hexdigest()


def prepare() -> None:
    missing = [f"debian-reference-{k}" for k, path in corpus.SOURCES.items() if not path.exists()]
    if missing:
        sys.exit(f"The source texts are missing. Install the packages {' '.join(missing)}")
    if STAMP.exists() and STAMP.read_text() == fingerprint():
        return
    print(f"Writing texts and vocabularies to {DATA}", file=sys.stderr)
    DATA.mkdir(exist_ok=True)
    training, held_out = corpus.training_and_held_out()
    TRAINING_TEXT.write_text("\n".join(training) + "\n", encoding="utf-8")
    HELD_OUT_TEXT.write_text("\n".join(held_out) + "\n", encoding="utf-8")
    for path, content in trained_tokenizers(training):
        path.write_text(content, encoding="utf-8")
    STAMP.write_text(fingerprint())


if __name__ == "__main__":
    prepare()
