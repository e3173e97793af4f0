"""Normalizers and pre-tokenizers as the vocabulary trainer sees them.

They only decide which words are counted, so they may differ from tok's on rare characters.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

IDEOGRAPH = re.compile("[\u3400-\u4dbf\u4e00-\u9fff]")
WORD_OR_SYMBOLS = re.compile(r"\w+|[^\w\s]+")
WORD_OR_PUNCTUATION = re.compile(r"[^\W_]+|\S")
GPT2_WORD = re.compile(r"'(?:[stmd]|re|ve|ll)| ?[^\W\d_]+| ?\d+| ?(?:[^\s\w]|_)+|\s+(?!\S)|\s+")


def normalize_like_bert(text: str) -> str:
    spaced = IDEOGRAPH.sub(r" \g<0> ", re.sub(r"\s", " ", text))
    decomposed = unicodedata.normalize("NFD", spaced)
    return "".join(c for c in decomposed if unicodedata.category(c) != "Mn").lower()


NORMALIZERS: dict[str, Callable[[str], str]] = {
    "none": lambda text: text,
    "nfkc": lambda text: unicodedata.normalize("NFKC", text),
    "bert": normalize_like_bert,
}


def byte_alphabet() -> str:
    """GPT-2's visible character for each byte."""
    substitutes = iter(range(0x100, 0x200))
    visible = {*range(0x21, 0x7F), *range(0xA1, 0x100)} - {0xAD}
    return "".join(chr(byte if byte in visible else next(substitutes)) for byte in range(256))


BYTE_ALPHABET = byte_alphabet()


def split_byte_level(text: str) -> list[str]:
    words = GPT2_WORD.findall(text)
    return [word.encode().decode("latin-1").translate(BYTE_ALPHABET) for word in words]


def split_metaspace(text: str) -> list[str]:
    return ["▁" + word for word in text.removeprefix(" ").split(" ")]


@dataclass(frozen=True)
class PreTokenizer:
    split: Callable[[str], list[str]]
    json: dict[str, object]
    base_alphabet: str = "".join(map(chr, range(0x21, 0x7F)))


PRE_TOKENIZERS = {
    "whitespace": PreTokenizer(WORD_OR_SYMBOLS.findall, {"type": "Whitespace"}),
    "bert": PreTokenizer(WORD_OR_PUNCTUATION.findall, {"type": "BertPreTokenizer"}),
    "byte-level": PreTokenizer(
        split_byte_level,
        {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True},
        BYTE_ALPHABET,
    ),
    "metaspace": PreTokenizer(
        split_metaspace,
        {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True},
    ),
}
