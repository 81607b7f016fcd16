"""PDF: the text layer, scans, forms and encryption."""

import math

from fixture import Fixture
from PIL.Image import Image
from pypdf import PageObject, PdfReader, mult


def scan_of(page: PageObject) -> Image | None:
    """A picture in the shape of the page."""
    shape = page.mediabox.width / page.mediabox.height
    pictures = (each.image for each in page.images)
    return next(
        (each for each in pictures if math.isclose(each.width / each.height, shape, rel_tol=0.01)), None
    )


def line_above(page: PageObject, top: float) -> str:
    lines = []
    page.extract_text(visitor_text=lambda text, cm, tm, *_: lines.append((mult(tm, cm)[5], text.strip())))
    return min((height, text) for height, text in lines if text and height > top)[1]


def full_name(field: dict) -> str:
    return f"{full_name(field['/Parent'])}.{field['/T']}" if "/Parent" in field else field["/T"]


def answers(reader: PdfReader) -> list[dict]:
    """The values come from the form's tree of fields, and the places from the pages."""
    fields = reader.get_fields()
    widgets = [(page, each.get_object()) for page in reader.pages for each in page.annotations or []]
    return [
        {
            "name": full_name(widget),
            "label": line_above(page, widget["/Rect"][3]),
            "value": fields[full_name(widget)].value,
        }
        for page, widget in widgets
    ]


def cipher_of(reader: PdfReader) -> str:
    settings = reader.trailer["/Encrypt"]
    aes = "/CF" in settings and settings["/CF"]["/StdCF"]["/CFM"].startswith("/AES")
    return f"{'aes' if aes else 'rc4'}-{settings['/Length']}"


def pdf(fixture: Fixture) -> dict:
    reader = PdfReader(fixture.path, strict=True)
    locked = reader.is_encrypted and not reader.decrypt("")
    if locked:
        reader.decrypt(fixture.password)
    text = " ".join(page.extract_text() for page in reader.pages).strip()
    scans = [
        {"page": number, "lines": fixture.programs.ocr(scan)}
        for number, page in enumerate(reader.pages, 1)
        if (scan := scan_of(page))
    ]
    return {
        "type": "pdf",
        "title": reader.metadata.title,
        "pages": len(reader.pages),
        "textLayer": bool(text),
        "text": [text] if text else [],
        "ocrText": [line for scan in scans for line in scan["lines"]] if scans else None,
        "scannedPages": scans if scans and len(reader.pages) > 1 else None,
        "fields": answers(reader) or None,
        "permissionsOnly": cipher_of(reader) if reader.is_encrypted and not locked else None,
        "password": fixture.password if locked else None,
    }
