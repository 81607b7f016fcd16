"""PDF, Word, Excel and PowerPoint."""

from datetime import datetime

import docx
import openpyxl
import pptx
from fixture import Fixture
from pypdf import PdfReader


def pdf(fixture: Fixture) -> dict:
    reader = PdfReader(fixture.path, strict=True)
    locked = reader.is_encrypted and not reader.decrypt("")
    if locked:
        reader.decrypt(fixture.password)
    text = " ".join(page.extract_text() for page in reader.pages).strip()
    ocr_text = None
    if not text:
        scans = [scan.image for page in reader.pages for scan in page.images]
        ocr_text = [line for scan in scans for line in fixture.programs.ocr(scan)]
    return {
        "type": "pdf",
        "title": reader.metadata.title,
        "pages": len(reader.pages),
        "textLayer": bool(text),
        "text": [text] if text else [],
        "ocrText": ocr_text,
        "password": fixture.password if locked else None,
    }


def rows(table) -> list[list[str]]:
    return [[cell.text for cell in row.cells] for row in table.rows]


def word(fixture: Fixture) -> dict:
    document = docx.Document(str(fixture.path))
    headings, paragraphs = [], []
    for paragraph in document.paragraphs:
        style = paragraph.style.name
        if style.startswith("Heading"):
            headings.append({"level": int(style[-1]), "text": paragraph.text})
        elif style != "Title" and paragraph.text:
            paragraphs.append(paragraph.text)
    return {
        "type": "document",
        "title": document.core_properties.title,
        "headings": headings,
        "paragraphs": paragraphs,
        "tables": [rows(table) for table in document.tables],
        "images": [str(alt) for alt in document.element.xpath("//wp:docPr/@descr")],
        "footer": document.sections[0].footer.paragraphs[0].text,
    }


def filled_cells(sheet) -> dict:
    return {
        cell.coordinate: (cell.value.date().isoformat() if isinstance(cell.value, datetime) else cell.value)
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }


def workbook(fixture: Fixture) -> dict:
    results = openpyxl.load_workbook(fixture.path, data_only=True)
    sheets = [
        {
            "name": sheet.title,
            "cells": filled_cells(results[sheet.title]),
            "formulas": {
                address: value
                for address, value in filled_cells(sheet).items()
                if sheet[address].data_type == "f"
            },
        }
        for sheet in openpyxl.load_workbook(fixture.path)
    ]
    return {"type": "spreadsheet", "sheets": sheets}


def slide_content(slide) -> dict:
    found = {
        "title": slide.shapes.title.text,
        "text": [],
        "notes": slide.notes_slide.notes_text_frame.text,
        "images": [str(a) for a in slide.element.xpath("//p:pic//p:cNvPr/@descr")],
    }
    for shape in slide.shapes:
        if shape.has_text_frame and shape != slide.shapes.title:
            found["text"] += [line.text for line in shape.text_frame.paragraphs]
        elif shape.has_table:
            found["table"] = rows(shape.table)
        elif shape.has_chart:
            plot = shape.chart.plots[0]
            found["chart"] = {
                "name": plot.series[0].name,
                "labels": list(plot.categories),
                "values": plot.series[0].values,
            }
    return found


def deck(fixture: Fixture) -> dict:
    slides = pptx.Presentation(str(fixture.path)).slides
    return {"type": "presentation", "slides": [slide_content(s) for s in slides]}
