"""Cuts training and held-out texts from Debian Reference, one paragraph a line.

The four translations share their chapters. Odd chapters train and even ones are held out, so no
held-out paragraph translates a training paragraph.
"""

import gzip
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

SOURCES = {
    language: Path(f"/usr/share/debian-reference/debian-reference.{language}.txt.gz")
    for language in ("en", "de", "ja", "zh-cn")
}
BYTES_PER_LANGUAGE = 165_000

CHAPTER_HEADING = re.compile(r"^(?:Chapter|Kapitel|第)\s?(\d+)(?:\.|\s?章).*$", re.MULTILINE)
APPENDIX_HEADING = re.compile(r"^(?:Appendix|Anhang|付録|附录)\s?A", re.MULTILINE)
TABLE_ROW = re.compile(r"\s*(?:\||\+-)")


def unwrap(lines: list[str]) -> str:
    """Joins wrapped lines, with no space between two characters of an unspaced script."""
    paragraph = lines[0]
    for line in lines[1:]:
        unspaced = all(unicodedata.east_asian_width(c) in "WF" for c in (paragraph[-1], line[0]))
        paragraph += line if unspaced else " " + line
    return paragraph


def paragraphs(chapter: str) -> Iterator[str]:
    """Leaves out tables, whose text form is mostly rules and padding."""
    for block in re.split(r"\n\s*\n", chapter):
        lines = [
            line.strip() for line in block.split("\n") if line.strip() and not TABLE_ROW.match(line)
        ]
        if lines:
            yield unwrap(lines)


def numbered_chapters(source: Path) -> Iterator[tuple[int, str]]:
    book = gzip.decompress(source.read_bytes()).decode()
    _, *parts = CHAPTER_HEADING.split(APPENDIX_HEADING.split(book)[0])
    if not parts:
        raise ValueError(f"{source} has no chapter headings")
    return zip(map(int, parts[::2]), parts[1::2], strict=True)


def thin_out(lines: list[str], target_bytes: int) -> Iterator[str]:
    """Picks lines at even steps, so that every chapter keeps its share."""
    share = target_bytes / sum(len(line.encode()) + 1 for line in lines)
    return (line for n, line in enumerate(lines) if int((n + 1) * share) > int(n * share))


def training_and_held_out() -> tuple[list[str], list[str]]:
    training: list[str] = []
    held_out: list[str] = []
    seen: set[str] = set()  # Commands and untranslated passages recur across the books.
    for source in SOURCES.values():
        odd: list[str] = []
        even: list[str] = []
        for number, chapter in numbered_chapters(source):
            for paragraph in paragraphs(chapter):
                if paragraph not in seen:
                    seen.add(paragraph)
                    (odd if number % 2 else even).append(paragraph)
        training += thin_out(odd, BYTES_PER_LANGUAGE)
        held_out += thin_out(even, BYTES_PER_LANGUAGE)
    return training, held_out
