"""Reads every fixture with a library that did not write it, and prints what it found.

Usage: python readers MANIFEST TESSERACT FFPROBE FFMPEG

A reader learns from the manifest what the file cannot tell: the type of content, its password, and a charset
that nothing declares. It learns no answer. An empty TESSERACT turns OCR off.
"""

import archives
import documents
import media
import pdfs
import personal
import plain
from batch import read_all

READERS = {
    "text": plain.text,
    "data": plain.data,
    "markup": plain.markup,
    "binary": plain.binary,
    "archive": archives.archive,
    "image": media.image,
    "audio": media.recording,
    "video": media.recording,
    "pdf": pdfs.pdf,
    "document": documents.word,
    "spreadsheet": documents.workbook,
    "presentation": documents.deck,
    "mail": personal.mail,
    "event": personal.event,
    "task": personal.task,
    "contact": personal.contact,
    "note": personal.note,
}

if __name__ == "__main__":
    read_all(READERS)
