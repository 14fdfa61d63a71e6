"""A document for Word, in named styles, so that a magazine's editor can restyle it at once."""

import io
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from hexreplay.publishing.articles import parts
from hexreplay.publishing.articles.flattening import (
    DOTS_A_CENTIMETRE,
    CaptionParagraph,
    FlatDocument,
    FlatPicture,
)
from hexreplay.publishing.articles.parts import Prose, Text, plain_text
from hexreplay.render.rasters import strip_invalid_xml

FONT, MONOSPACE_FONT = "Calibri", "Consolas"
INK, GREEN, MUTED, RULE = "26221B", "1D3C34", "625A49", "CFC5AB"
TEXT_WIDTH = Cm(16)
# Size, colour, bold, and the space before and after, in points.
STYLES = {
    "Normal": (11, INK, False, 0, 8),
    "Title": (28, GREEN, True, 0, 6),
    "Subtitle": (11, MUTED, False, 0, 18),
    "Heading 1": (16, GREEN, True, 20, 6),
    "Heading 2": (13, GREEN, True, 14, 4),
    "Heading 3": (11, INK, True, 10, 2),
    "Caption": (9.5, INK, False, 5, 14),
    "Quote": (11, MUTED, False, 0, 8),
    "List Paragraph": (11, INK, False, 0, 4),
    "Picture": (11, INK, False, 6, 3),
    "Table Text": (9.5, INK, False, 2, 2),
    "Log": (9, INK, False, 0, 8),
    "Footer": (9, MUTED, False, 0, 0),
}


def _element(name: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{name}", {qn(f"w:{k}"): v for k, v in attributes.items()})
    element.extend(children)
    return element


def _widths(rows: Sequence[Sequence[Text]]) -> list[int]:
    """Size columns: each fits its longest word, and what is left goes to those with most text."""
    columns = [[plain_text(cell) for cell in column] for column in zip(*rows, strict=True)]
    words = [max(map(len, " ".join(column).split()), default=0) for column in columns]
    least = [Cm(0.5 + 0.22 * min(word, 14)) for word in words]
    if (spare := TEXT_WIDTH - sum(least)) < 0:
        return [TEXT_WIDTH * each // sum(least) for each in least]
    longest = (min(max(map(len, column)), 60) for column in columns)
    wants = [text - min(word, 14) + 0.01 for text, word in zip(longest, words, strict=True)]
    return [int(each + spare * want / sum(wants)) for each, want in zip(least, wants, strict=True)]


class _Writer:
    def __init__(self) -> None:
        self.document: Any = docx.Document()
        styles = self.document.styles
        for name, (size, colour, bold, before, after) in STYLES.items():
            if name not in styles:
                styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style = styles[name]
            # The template's theme fonts, rules and letter-spacing would outrank what is set here.
            for stale in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
                stale.getparent().remove(stale)
            font, spacing = style.font, style.paragraph_format
            font.name = MONOSPACE_FONT if name == "Log" else FONT
            font.size, font.bold, font.color.rgb = Pt(size), bold, RGBColor.from_string(colour)
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
            spacing.line_spacing = 1.12 if size == 11 else 1
        styles["Quote"].font.italic = True
        styles["Picture"].paragraph_format.keep_with_next = True
        styles["Picture"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        styles["Caption"].paragraph_format.keep_together = True
        self._table_text = styles["Table Text"].style_id
        page = self.document.sections[0]
        page.page_width, page.page_height = Cm(21), Cm(29.7)
        page.left_margin = page.right_margin = Cm(2.5)
        page.top_margin = page.bottom_margin = Cm(2)
        footer = page.footer.paragraphs[0]
        footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
        footer._p.append(_element("fldSimple", footer.add_run("1")._r, instr="PAGE"))

    def _fill(self, paragraph: Any, text: Text) -> Any:
        for span in text:
            run = paragraph.add_run(strip_invalid_xml(span.text))
            run.bold, run.italic = span.bold or None, span.italic or None
            run.font.strike = span.struck or None
            if span.code:
                run.font.name = MONOSPACE_FONT
            if span.url:
                link = _element("hyperlink", run._r)
                target = paragraph.part.relate_to(span.url, RELATIONSHIP_TYPE.HYPERLINK, True)
                link.set(qn("r:id"), target)
                paragraph._p.append(link)
                run.underline = True
        return paragraph

    def paragraph(self, text: Text, style: str, depth: int = 0) -> Any:
        paragraph = self._fill(self.document.add_paragraph(style=style), text)
        paragraph.paragraph_format.left_indent = Cm(0.75 * depth) if depth else None
        return paragraph

    def _picture(self, picture: FlatPicture) -> None:
        width = min(TEXT_WIDTH, Cm(picture.pixels / DOTS_A_CENTIMETRE))
        shape = self.paragraph((), "Picture").add_run().add_picture(io.BytesIO(picture.data), width)
        for side in "TBLR":  # LibreOffice would otherwise leave a gap, and overrun the margin.
            shape._inline.set(f"dist{side}", "0")
        shape._inline.docPr.set("descr", strip_invalid_xml(picture.description))

    def _table(self, table: parts.Table) -> None:
        head = [tuple(span._replace(bold=True) for span in cell) for cell in table.head]
        rows = (head, *table.rows)
        grid = self.document.add_table(len(rows), len(table.head))
        grid.autofit = False
        edges = ("top", "bottom", "insideH")
        lines = (_element(edge, val="single", sz="4", color=RULE) for edge in edges)
        grid._tbl.tblPr.find(qn("w:tblLayout")).addprevious(_element("tblBorders", *lines))
        widths = _widths(rows)
        for column, width in zip(grid.columns, widths, strict=True):
            column.width = width
        for number, (row, texts) in enumerate(zip(grid.rows, rows, strict=True)):
            row._tr.get_or_add_trPr().append(_element("cantSplit" if number else "tblHeader"))
            for n, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
                cell.width, paragraph = widths[n], cell.paragraphs[0]
                paragraph._p.style = self._table_text  # By its name, each cell would search for it.
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if n in table.right else None
                stays = number < len(rows) - 1 and (len(rows) < 10 or not number)
                paragraph.paragraph_format.keep_with_next = stays or None
                self._fill(paragraph, text)

    def _listing(self, listing: parts.ItemList, depth: int) -> None:
        # Each list has a numbering of its own, or Word would count on from the last one.
        numbering = self.document.part.numbering_part.element
        scheme = 100 + len(numbering)
        bullets = listing.start is None
        level = _element(
            "lvl",
            _element("start", val=str(listing.start or 0)),
            _element("numFmt", val="bullet" if bullets else "decimal"),
            _element("lvlText", val="•" if bullets else "%1."),
            ilvl="0",
        )
        numbering.insert(0, _element("abstractNum", level, abstractNumId=str(scheme)))
        number = numbering.add_num(scheme).numId
        for item in listing.items:
            lead = item[0] if item and isinstance(item[0], parts.Paragraph) else None
            paragraph = self.paragraph(lead.text if lead else (), "List Paragraph", depth)
            paragraph.paragraph_format.first_line_indent = Cm(-0.5)
            paragraph._p.get_or_add_pPr().get_or_add_numPr().get_or_add_numId().val = number
            for part in item[bool(lead) :]:
                self.write(part, "List Paragraph", depth)

    def write(self, part: Prose | FlatPicture, style: str = "Normal", depth: int = 0) -> None:
        match part:
            case FlatPicture():
                self._picture(part)
            case CaptionParagraph():
                spacing = self.paragraph(part.text, "Caption").paragraph_format
                if part.before_table:
                    spacing.keep_with_next, spacing.space_after = True, Pt(4)
            case parts.Paragraph():
                self.paragraph(part.text, style, depth)
            case parts.Heading():
                self.paragraph(part.text, f"Heading {part.level - 1}")
            case parts.Quotation():
                for inner in part.parts:
                    self.write(inner, "Quote", depth + 1)
            case parts.ItemList():
                self._listing(part, depth + 1)
            case parts.CodeBlock():
                self.paragraph((parts.Span(part.text),), "Log", depth)
            case parts.Table():
                self._table(part)
            case parts.HorizontalRule():
                self.paragraph((parts.Span("* * *"),), "Picture")


def write_docx(flat: FlatDocument) -> bytes:
    writer = _Writer()
    writer.paragraph((parts.Span(flat.title),), "Title")
    writer.paragraph(flat.byline.text, "Subtitle")
    for part, following in zip(flat.parts, (*flat.parts[1:], None), strict=False):
        writer.write(part)
        if isinstance(part, parts.Table) and not isinstance(following, CaptionParagraph):
            writer.paragraph((), "Table Text")  # A table has no space of its own after it.
    about = writer.document.core_properties
    about.title, about.author, about.comments = flat.title, flat.author, ""
    about.last_modified_by, about.created, about.modified = flat.author, flat.changed, flat.changed
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()
