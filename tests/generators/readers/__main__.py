"""Reads every fixture with a library that did not write it, and prints what it found.

Usage: python readers MANIFEST TESSERACT FFPROBE FFMPEG

A reader learns the type of content and its password from the manifest, and no answer.
"""

import json
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import documents
import media
import personal
import plain
from fixture import Fixture, Programs

READERS = {
    "text": plain.text,
    "data": plain.data,
    "markup": plain.markup,
    "binary": plain.binary,
    "archive": plain.archive,
    "image": media.image,
    "audio": media.recording,
    "video": media.recording,
    "pdf": documents.pdf,
    "document": documents.word,
    "spreadsheet": documents.workbook,
    "presentation": documents.deck,
    "mail": personal.mail,
    "event": personal.event,
    "task": personal.task,
    "contact": personal.contact,
    "note": personal.note,
}


def without_none(value: object) -> object:
    if isinstance(value, dict):
        return {key: item for key, item in value.items() if item is not None}
    return value


def main(manifest: Path, programs: Programs) -> None:
    items = json.loads(manifest.read_text(encoding="utf-8"))["items"]
    files = {item["id"]: item["sha256"] for item in items if item["kind"] == "file"}

    def read(item: dict) -> tuple[str, object]:
        try:
            reader = READERS[item["expect"]["type"]]
            found = reader(Fixture(item, manifest.parent, files, programs))
        except Exception:  # noqa: BLE001 - one unreadable file fails only its own test
            found = {"error": traceback.format_exc()}
        return item["id"], without_none(found)

    with ThreadPoolExecutor(2) as pool:
        json.dump(dict(pool.map(read, items)), sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Programs(*sys.argv[2:]))
