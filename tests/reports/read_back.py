"""Reads reports with other people's parsers, and prints each one's markup and text as JSON."""

import csv
import json
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

GITHUB = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "autolink", "-e", "strikethrough"]


class Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.markup: list[str] = []
        self.texts: list[str] = [""]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.markup.append(" ".join([tag, *(name for name, _ in attrs)]))
        self.texts.append("")

    def handle_data(self, data: str) -> None:
        self.texts[-1] += data


def read(file: Path) -> dict[str, list[str]]:
    if file.suffix == ".csv":
        with file.open(newline="", encoding="utf-8") as lines:
            records = list(csv.reader(lines, strict=True))
        fields = [field for record in records for field in record]
        return {"markup": [str(len(record)) for record in records], "texts": fields}
    text = file.read_text(encoding="utf-8")
    if file.suffix == ".md":
        text = subprocess.check_output([*GITHUB, file], encoding="utf-8")
    if file.suffix == ".svg":
        ElementTree.fromstring(text)
    page = Page()
    page.feed(text)
    # A longer text takes more lines of an SVG file.
    markup = sorted(set(page.markup)) if file.suffix == ".svg" else page.markup
    return {"markup": markup, "texts": [each.strip() for each in page.texts]}


json.dump({name: read(Path(name)) for name in sys.argv[1:]}, sys.stdout)
