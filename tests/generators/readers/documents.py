"""Word, Excel and PowerPoint."""

from datetime import datetime

import docx
import openpyxl
import pptx
from docx.text.paragraph import Paragraph
from fixture import Fixture
from pptx.shapes.group import GroupShape


def rows(table) -> list[list[str]]:
    return [[cell.text for cell in row.cells] for row in table.rows]


def accepted_text(paragraph: Paragraph) -> str:
    """Without what is deleted or moved away."""
    return "".join(run.text for run in paragraph._p.xpath("w:r | w:hyperlink/w:r | w:ins/w:r | w:moveTo/w:r"))


def word(fixture: Fixture) -> dict:
    document = docx.Document(str(fixture.path))
    body = document.element.body
    headings, paragraphs = [], []
    for element in body.xpath("w:p | w:sdt/w:sdtContent/w:p"):
        paragraph = Paragraph(element, document)
        style, text = paragraph.style.name, accepted_text(paragraph)
        if style.startswith("Heading"):
            headings.append({"level": int(style[-1]), "text": text})
        elif style != "Title" and text:
            paragraphs.append(text)
    boxes = [
        each.text for each in body.xpath(".//w:txbxContent[not(ancestor::*[local-name()='Fallback'])]/w:p")
    ]
    new = [run.text.strip() for run in body.xpath(".//w:ins/w:r | .//w:moveTo/w:r")]
    whole = "\n".join(paragraphs + boxes)
    return {
        "type": "document",
        "title": document.core_properties.title,
        "headings": headings,
        "paragraphs": paragraphs,
        "textBoxes": boxes or None,
        "once": [text for text in boxes + new if whole.count(text) == 1] or None,
        "deleted": [str(text) for text in body.xpath(".//w:del//w:delText/text()")] or None,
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


def ungrouped(shapes) -> list:
    return [
        leaf
        for shape in shapes
        for leaf in (ungrouped(shape.shapes) if isinstance(shape, GroupShape) else [shape])
    ]


def slide_content(slide) -> dict:
    found = {
        "title": slide.shapes.title.text,
        "text": [],
        "notes": slide.notes_slide.notes_text_frame.text,
        "images": [str(a) for a in slide.element.xpath("//p:pic//p:cNvPr/@descr")],
    }
    for shape in ungrouped(slide.shapes):
        if shape.has_text_frame and shape != slide.shapes.title:
            found["text"] += [line.text for line in shape.text_frame.paragraphs if line.text]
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
