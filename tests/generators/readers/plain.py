"""Text and structured data."""

import ast
import codecs
import csv
import io
import json
from html.parser import HTMLParser
from xml.etree import ElementTree

import yaml
from fixture import Fixture

BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}


class VisibleText(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.passages: list[str] = []
        self.feed(html)

    def handle_data(self, data: str) -> None:
        if data.strip() and self.lasttag not in ("style", "script"):
            self.passages.append(data.strip())


def codec_of(charset: str) -> str:
    # Python knows this name only since 3.13.
    return "cp932" if charset == "windows-31j" else charset


def decode(fixture: Fixture) -> tuple[str, dict]:
    """The text, and how it is encoded."""
    raw = fixture.path.read_bytes()
    bom = next((mark for mark in BOMS if raw.startswith(mark)), b"")
    charset = BOMS.get(bom) or fixture.item["expect"].get("charset", "utf-8")
    encoding = {"charset": None if charset == "utf-8" else charset, "bom": True if bom else None}
    return raw.removeprefix(bom).decode(codec_of(charset)), encoding


def text(fixture: Fixture) -> dict:
    content, encoding = decode(fixture)
    if fixture.path.suffix == ".py":
        ast.parse(content)
    return {"type": "text", "text": content, **encoding}


def table(content: str) -> dict:
    delimiter = csv.Sniffer().sniff(content.splitlines()[0], ",;\t|").delimiter
    rows = list(csv.reader(io.StringIO(content), delimiter=delimiter, strict=True))
    return {"value": rows, "delimiter": None if delimiter == "," else delimiter}


def data(fixture: Fixture) -> dict:
    content, encoding = decode(fixture)
    syntax = fixture.path.suffix[1:]
    parsers = {"json": json.loads, "yaml": yaml.safe_load}
    parsed = table(content) if syntax == "csv" else {"value": parsers[syntax](content)}
    return {"type": "data", "syntax": syntax, **parsed, **encoding}


def markup(fixture: Fixture) -> dict:
    syntax = fixture.path.suffix[1:]
    if syntax == "html":
        passages = VisibleText(fixture.text).passages
    else:
        root = ElementTree.parse(fixture.path).getroot()
        passages = [part for part in root.itertext() if part.strip()]
    return {"type": "markup", "syntax": syntax, "text": passages}


def binary(fixture: Fixture) -> dict:
    return {"type": "binary", "size": fixture.path.stat().st_size}
