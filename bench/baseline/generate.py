"""Baseline generator: the base fixture set as a plain Python script would write it.

Usage: generate.py OUT_DIR
Needs fpdf2, python-docx, openpyxl, python-pptx, Pillow, pikepdf, the programs ffmpeg and zip,
and DejaVuSans.ttf (set BASELINE_FONT if it is not in Debian's place).
"""

import json
import mailbox
import mimetypes
import os
import subprocess
import sys
import tarfile
import zipfile
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from pathlib import Path

import docx
import openpyxl
import pikepdf
import pptx
from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont

FONT = os.environ.get("BASELINE_FONT", "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
LINES = [
    "Rechnung Nr. 2026-0042",
    "Müller & Söhne GmbH, Königstraße 12, Köln",
    "Größe, Übergabe, Änderung, Öl und Äpfel",
    "Gesamtbetrag: 1.234,56 EUR",
    "The quick brown fox jumps over the lazy dog",
]
TEXT = "\n".join(LINES) + "\n"
SIZE = (640, 480)


def images(d):
    ramp = Image.linear_gradient("L")
    checks = Image.new("L", SIZE, 40)
    draw = ImageDraw.Draw(checks)
    for y in range(15):
        for x in range(20):
            if (x + y) % 2:
                draw.rectangle([x * 32, y * 32, x * 32 + 31, y * 32 + 31], fill=200)
    image = Image.merge("RGB", [ramp.rotate(90).resize(SIZE), ramp.resize(SIZE), checks])
    for ext in ["jpg", "png", "webp", "bmp", "gif", "tiff"]:
        image.save(d / f"image.{ext}")
    (d / "image.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"><circle cx="32" cy="32" r="30"/></svg>'
    )


def media(audio, video):
    def ffmpeg(*args):
        subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, args)], check=True)

    sine = ["-f", "lavfi", "-i", "sine=frequency=440:duration=2"]
    codecs = {
        "mp3": ["libmp3lame", "-b:a", "64k"],
        "ogg": ["libvorbis"],
        "m4a": ["aac", "-b:a", "64k"],
        "flac": ["flac"],
        "wav": ["pcm_s16le"],
    }
    for ext, codec in codecs.items():
        ffmpeg(*sine, "-c:a", *codec, audio / f"audio.{ext}")
    ffmpeg(
        "-f",
        "lavfi",
        "-i",
        "testsrc=size=320x240:rate=10:duration=2",
        *sine,
        "-c:v",
        "libx264",
        "-preset",
        "ultrafast",
        "-pix_fmt",
        "yuv420p",
        "-c:a",
        "aac",
        "-b:a",
        "64k",
        "-movflags",
        "+faststart",
        video / "video.mp4",
    )


def documents(d):
    pdf = FPDF()
    pdf.add_page()
    pdf.add_font("DejaVu", fname=FONT)
    pdf.set_font("DejaVu", size=12)
    pdf.multi_cell(0, 8, TEXT)
    pdf.output(d / "document.pdf")

    page = Image.new("L", (1240, 1754), 255)
    ImageDraw.Draw(page).multiline_text(
        (120, 170), TEXT, font=ImageFont.truetype(FONT, 32), fill=0, spacing=28
    )
    page.save(d / "scanned.pdf", resolution=150)

    word = docx.Document()
    word.add_heading("Bericht", 1)
    for line in LINES:
        word.add_paragraph(line)
    word.add_paragraph("Punkt", style="List Bullet")
    for r, row in enumerate(word.add_table(2, 2).rows, 1):
        for name, cell in zip("ab", row.cells):
            cell.text = f"{name}{r}"
    word.save(str(d / "document.docx"))

    book = openpyxl.Workbook()
    book.active.append(["Name", "Wert"])
    for i in range(1, 21):
        book.active.append([f"Größe {i}", i * 1.5])
    book.active.append(["Summe", "=SUM(B2:B21)"])
    book.save(d / "sheet.xlsx")

    deck = pptx.Presentation()
    for line in LINES[:3]:
        slide = deck.slides.add_slide(deck.slide_layouts[5])
        slide.shapes.title.text = line
        slide.notes_slide.notes_text_frame.text = "Notiz"
    deck.save(str(d / "slides.pptx"))


def texts(d):
    content = {
        "md": "# Test\n\n" + TEXT,
        "txt": TEXT,
        "csv": "name,wert\nGröße,1\n",
        "json": json.dumps(LINES),
        "xml": "<test>Größe</test>\n",
        "yaml": "name: Größe\n",
        "html": "<!doctype html><meta charset=utf-8><p>Größe</p>\n",
        "py": "print('Größe')\n",
        "vcf": "BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Max Mustermann\r\nN:Mustermann;Max;;;\r\nEND:VCARD\r\n",
        "ics": "BEGIN:VCALENDAR\r\nVERSION:2.0\r\nPRODID:-//test//DE\r\nBEGIN:VEVENT\r\nUID:1\r\nDTSTAMP:20260101T120000Z\r\n"
        "DTSTART:20260101T120000Z\r\nSUMMARY:Test\r\nEND:VEVENT\r\nEND:VCALENDAR\r\n",
    }
    for ext, body in content.items():
        (d / f"sample.{ext}").write_bytes(body.encode())


def archives(d, text):
    members = [text / "sample.txt", text / "sample.csv"]
    with (
        zipfile.ZipFile(d / "archive.zip", "w", zipfile.ZIP_DEFLATED) as z,
        tarfile.open(d / "archive.tar.gz", "w:gz") as t,
    ):
        for member in members:
            z.write(member, member.name)
            t.add(member, member.name)


def edge(d, root):
    (d / "empty.txt").touch()
    (d / "zero.bin").touch()
    (d / "Größe und Übung (1).txt").write_bytes(TEXT.encode())
    (d / "unicode.txt").write_bytes("😀 日本語 שלום مرحبا\n".encode())
    (d / "ohne_endung").write_bytes(TEXT.encode())
    with pikepdf.open(root / "documents/document.pdf") as pdf:
        pdf.save(d / "protected.pdf", encryption=pikepdf.Encryption(user="geheim", owner="owner"))
    (d / "protected.zip").unlink(missing_ok=True)
    subprocess.run(["zip", "-qj", "-P", "geheim", d / "protected.zip", root / "text/sample.txt"], check=True)
    (d / "oversize.bin").write_bytes(os.urandom(26 * 1024 * 1024))


def mail(d, root):
    def folder(account, name):
        (d / account).mkdir(parents=True, exist_ok=True)
        return mailbox.Maildir(d / account / name)

    def add(box, subject, *attachments):
        m = EmailMessage()
        m["From"], m["To"], m["Subject"] = "Jörg Müller <j@example.org>", "t@example.org", subject
        m["Date"], m["Message-ID"] = formatdate(), make_msgid(domain="example.org")
        m.set_content(TEXT)
        m.add_alternative("<p>Größe</p>", subtype="html")
        for name in attachments:
            main, sub = (mimetypes.guess_type(name)[0] or "application/octet-stream").split("/")
            m.add_attachment((root / name).read_bytes(), maintype=main, subtype=sub, filename=Path(name).name)
        stored = mailbox.MaildirMessage(m.as_bytes())
        stored.set_subdir("cur")
        stored.set_flags("S")
        box.add(stored)

    inbox = folder("mcp-test-mail", "INBOX")
    add(inbox, "Willkommen")
    add(inbox, "Rechnung", "documents/document.pdf", "documents/scanned.pdf")
    add(inbox, "Fotos", "images/image.jpg", "images/image.png")
    add(inbox, "Office", "documents/document.docx", "documents/sheet.xlsx")
    add(inbox, "Audio", "audio/audio.mp3")
    add(inbox, "Daten", "archives/archive.zip", "text/sample.csv")
    add(inbox, "Vortrag", "documents/slides.pptx", "video/video.mp4")
    add(folder("mcp-test-mail", "Sent"), "Antwort")
    folder("mcp-test-empty", "INBOX")


def main(out):
    root = out / "files"
    for name in ["images", "audio", "video", "documents", "text", "archives", "edge"]:
        (root / name).mkdir(parents=True, exist_ok=True)
    images(root / "images")
    media(root / "audio", root / "video")
    documents(root / "documents")
    texts(root / "text")
    archives(root / "archives", root / "text")
    edge(root / "edge", root)
    mail(out / "maildir", root)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
