"""Reads files in the obvious way, which is how the clients in the bug reports went wrong.

Usage: python naive.py MANIFEST TESSERACT FFPROBE FFMPEG
"""

import csv
import io
import json
import mimetypes
import zipfile
from collections.abc import Callable

import docx
import openpyxl
import pptx
from batch import read_all
from fixture import Fixture
from media import AS_IT_LIES, CAPTION_HEIGHT
from PIL import Image
from pypdf import PdfReader


def failure_of(action: Callable[[], object]) -> str | None:
    try:
        action()
    except (ValueError, RuntimeError) as error:
        return type(error).__name__
    return None


def text(fixture: Fixture) -> dict:
    raw = fixture.path.read_bytes()
    blocks = [raw[start : start + 64] for start in range(0, len(raw), 64)]
    return {
        "start": raw[:4].hex(),
        "text": raw.decode(errors="replace"),
        "asLatin1": raw.decode("latin-1"),
        "asShiftJis": failure_of(lambda: raw.decode("shift_jis")),
        "asciiBytes": next((index for index, byte in enumerate(raw) if byte > 127), len(raw)),
        "wholeBlocks": sum(not failure_of(block.decode) for block in blocks),
        "inBlocks": "".join(block.decode(errors="replace") for block in blocks),
    }


def data(fixture: Fixture) -> dict:
    found = text(fixture)
    if fixture.path.suffix == ".json":
        return {**found, "failure": failure_of(lambda: json.loads(found["text"]))}
    rows = list(csv.reader(io.StringIO(found["text"], newline="")))
    return {
        **found,
        "rows": rows,
        "columns": [len(row) for row in rows],
        "lines": len(found["text"].splitlines()),
    }


def pdf(fixture: Fixture) -> dict:
    reader = PdfReader(fixture.path)
    pages = [page.extract_text() for page in reader.pages]
    return {
        "encrypted": reader.is_encrypted,
        "text": " ".join(pages),
        "pages": pages,
        "pictures": [len(page.images) for page in reader.pages],
        "topFields": [each["/T"] for each in reader.root_object.get("/AcroForm", {}).get("/Fields", [])],
    }


def word(fixture: Fixture) -> dict:
    document = docx.Document(str(fixture.path))
    body = document.element.body
    return {
        "text": "\n".join(paragraph.text for paragraph in document.paragraphs),
        "withoutTags": "".join(body.xpath(".//text()")),
        "drawingBoxes": len(body.xpath(".//w:drawing//w:txbxContent")),
        "vmlBoxes": len(body.xpath(".//w:pict//w:txbxContent")),
    }


def workbook(fixture: Fixture) -> dict:
    return {"rows": list(openpyxl.load_workbook(fixture.path).active.values)}


def deck(fixture: Fixture) -> dict:
    [slide] = pptx.Presentation(str(fixture.path)).slides
    return {
        "text": "\n".join(shape.text for shape in slide.shapes if shape.has_text_frame),
        "groups": max(len(shape.xpath("ancestor::p:grpSp")) for shape in slide.element.xpath("//p:sp")),
    }


def image(fixture: Fixture) -> dict:
    with Image.open(fixture.path) as stored:
        width, height = stored.size
        is_text = "ocrText" in fixture.item["expect"]
        writing = stored if is_text else stored.crop((0, height - CAPTION_HEIGHT, width, height))
        return {
            "byName": mimetypes.guess_type(fixture.path)[0] or "",
            "byBytes": stored.get_format_mimetype(),
            "size": stored.size,
            "bytes": fixture.path.stat().st_size,
            "text": "\n".join(fixture.programs.ocr(writing, *AS_IT_LIES)),
        }


def archive(fixture: Fixture) -> dict:
    with zipfile.ZipFile(fixture.path) as packed:
        names = packed.namelist()
        if fixture.password:
            return {"failure": failure_of(lambda: packed.read(names[0], fixture.password.encode()))}
        return {
            "names": names,
            "namesAsUtf8": [name.encode("cp437").decode(errors="replace") for name in names],
            "text": "".join(packed.read(name).decode(errors="replace") for name in names),
        }


if __name__ == "__main__":
    read_all(
        {
            "text": text,
            "data": data,
            "pdf": pdf,
            "document": word,
            "spreadsheet": workbook,
            "presentation": deck,
            "image": image,
            "archive": archive,
        }
    )
