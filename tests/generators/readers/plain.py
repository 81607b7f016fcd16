"""Text, structured data and archives."""

import ast
import csv
import io
import json
import tarfile
import zipfile
from html.parser import HTMLParser
from xml.etree import ElementTree

import yaml
from fixture import Fixture


class VisibleText(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.passages: list[str] = []
        self.feed(html)

    def handle_data(self, data: str) -> None:
        if data.strip() and self.lasttag not in ("style", "script"):
            self.passages.append(data.strip())


def text(fixture: Fixture) -> dict:
    if fixture.path.suffix == ".py":
        ast.parse(fixture.text)
    return {"type": "text", "text": fixture.text}


def data(fixture: Fixture) -> dict:
    parsers = {
        "json": json.loads,
        "yaml": yaml.safe_load,
        "csv": lambda text: list(csv.reader(io.StringIO(text), strict=True)),
    }
    syntax = fixture.path.suffix[1:]
    return {"type": "data", "syntax": syntax, "value": parsers[syntax](fixture.text)}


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


def refuses(archive: zipfile.ZipFile, name: str, password: bytes | None) -> bool:
    try:
        archive.read(name, password)
    except RuntimeError:
        return True
    return False


def archive(fixture: Fixture) -> dict:
    password = None
    if zipfile.is_zipfile(fixture.path):
        container = "zip"
        with zipfile.ZipFile(fixture.path) as packed:
            names = packed.namelist()
            wrong = (None, b"falsch")
            if all(refuses(packed, name, key) for name in names for key in wrong):
                password = fixture.password
                packed.setpassword(password.encode())
            contents = {name: packed.read(name) for name in names}
    else:
        container = "tar.gz"
        with tarfile.open(fixture.path, "r:gz") as packed:
            contents = {each.name: packed.extractfile(each).read() for each in packed}
    return {
        "type": "archive",
        "container": container,
        "members": [{"path": p, "text": c.decode()} for p, c in contents.items()],
        "password": password,
    }
