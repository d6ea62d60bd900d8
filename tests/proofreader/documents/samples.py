"""Small documents to test on, and stand-ins for a spacer, so that most tests need no model."""

import io
import json
import random
import re
import zipfile

import numpy as np
from hypothesis import strategies as st

from seqdemo.proofreader import documents

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
X = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
OFFICE = "application/vnd.openxmlformats-officedocument"

words = st.sampled_from(["나는", "학교", "에", "간다", " ", "  ", "가 나", "ab", "1", ".", "😀"])
seeds = st.integers(0, 99)


def joined(*pieces, most=8):
    """Texts made of words and of these pieces."""
    parts = st.one_of(words, st.sampled_from(pieces)) if pieces else words
    return st.lists(parts, max_size=most).map("".join)


def both(marked):
    """In a case, ∨ is a space that should go in, and ∧ one that should go."""
    return marked.replace("∨", "").replace("∧", " "), marked.replace("∨", " ").replace("∧", "")


def rule_edits(text):
    """A space after 는 and after 에, and none before 에."""
    found = re.finditer(r"(?<=[는에])(?=[가-힣])(?!에)|(?<=[가-힣]) +(?=에)", text)
    return np.array([(m.start(), len(m[0])) for m in found], int).reshape(-1, 2)


def random_edits(text, seed):
    """The worst that a spacer may do: any gap beside Hangul within a line may open or close."""
    rng = random.Random(seed)
    gaps = re.finditer(r"(?<=[가-힣]) *(?=\S)|(?<=\S) *(?=[가-힣])", text)
    rate = rng.choice([0.3, 1])
    chosen = {
        m.start(): len(m[0]) for m in gaps if text[m.start() - 1] != " " and rng.random() < rate
    }
    return np.array(list(chosen.items()), int).reshape(-1, 2)


def fix(data, name, seed=None, **options):
    """The file as `rule_edits`, or with a seed `random_edits`, leaves it. Text gives text."""
    if isinstance(data, str):
        return fix(data.encode(), name, seed, **options).decode()
    document = documents.read(data, name, **options)
    edits = rule_edits(document.text) if seed is None else random_edits(document.text, seed)
    return document.apply(edits)[0]


def squeezed(value):
    """Any nest of texts, without its spaces."""
    if isinstance(value, list | tuple):
        return [squeezed(item) for item in value]
    return value.replace(" ", "") if isinstance(value, str) else value


def notebook(*cells, **options):
    """A text is a Markdown cell. The kind comes last, as a writer may put it."""
    cells = [
        {"source": cell.splitlines(True), "metadata": {"source": "나는나"}, "cell_type": "markdown"}
        if isinstance(cell, str)
        else cell
        for cell in cells
    ]
    return json.dumps({"metadata": {"a": {"source": "나는나"}}, "cells": cells}, **options)


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts.items():
            method = zipfile.ZIP_STORED if name == "mimetype" else zipfile.ZIP_DEFLATED
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def relations(targets):
    items = "".join(
        f'<Relationship Id="r{i}" Type="{R}/{kind}" Target="{target}"/>'
        for i, (kind, target) in enumerate(targets)
    )
    return f'<Relationships xmlns="{PACKAGE}/relationships">{items}</Relationships>'


def package(main, types):
    overrides = "".join(
        f'<Override PartName="/{name}" ContentType="{OFFICE}.{kind}+xml"/>'
        for name, kind in types.items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f"{overrides}</Types>",
        "_rels/.rels": relations([("officeDocument", main)]),
    }


def run(text, properties=""):
    space = ' xml:space="preserve"' if text != text.strip() else ""
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}<w:t{space}>{text}</w:t></w:r>"


def docx(body, **others):
    """`others` are parts by kind, such as header="<w:p>…</w:p>"."""
    roots = {"header": "hdr", "footer": "ftr"}
    types = {f"word/{kind}.xml": f"wordprocessingml.{kind}" for kind in others}
    parts = package(
        "word/document.xml", types | {"word/document.xml": "wordprocessingml.document.main"}
    )
    parts["word/document.xml"] = f'<w:document xmlns:w="{W}"><w:body>{body}</w:body></w:document>'
    parts["word/_rels/document.xml.rels"] = relations([(kind, f"{kind}.xml") for kind in others])
    for kind, content in others.items():
        root = roots.get(kind, kind)
        parts[f"word/{kind}.xml"] = f'<w:{root} xmlns:w="{W}">{content}</w:{root}>'
    return zipped(parts)


def xlsx(*sheets, table=None):
    """A sheet is a list of rows. A cell is text to share, a string's <r> runs, or a whole <c>."""
    shared, names = {}, [f"sheet{i}.xml" for i in range(1, len(sheets) + 1)]

    def cell(address, value):
        if value.startswith("<c"):
            return f'<c r="{address}"{value[2:]}'
        space = ' xml:space="preserve"' if value != value.strip() else ""
        item = value if value.startswith("<r") else f"<t{space}>{value}</t>"
        return f'<c r="{address}" t="s"><v>{shared.setdefault(item, len(shared))}</v></c>'

    types = {f"xl/{name}": "spreadsheetml.worksheet" for name in names}
    types["xl/workbook.xml"] = "spreadsheetml.sheet.main"
    types["xl/sharedStrings.xml"] = "spreadsheetml.sharedStrings"
    parts = package("xl/workbook.xml", types)
    for name, rows in zip(names, sheets, strict=True):
        xml = "".join(
            f'<row r="{n}">'
            + "".join(cell(f"{'ABCDEF'[i]}{n}", value) for i, value in enumerate(row) if value)
            + "</row>"
            for n, row in enumerate(rows, 1)
        )
        parts[f"xl/{name}"] = f'<worksheet xmlns="{X}"><sheetData>{xml}</sheetData></worksheet>'
    listed = "".join(
        f'<sheet name="S{i + 1}" sheetId="{i + 1}" r:id="r{i}"/>' for i in range(len(names))
    )
    parts["xl/workbook.xml"] = (
        f'<workbook xmlns="{X}" xmlns:r="{R}"><sheets>{listed}</sheets></workbook>'
    )
    parts["xl/_rels/workbook.xml.rels"] = relations(
        [*(("worksheet", name) for name in names), ("sharedStrings", "/xl/sharedStrings.xml")]
    )
    items = "".join(f"<si>{item}</si>" for item in shared)
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{X}" uniqueCount="{len(shared)}">{items}</sst>'
    if table:
        parts["xl/_rels/sheet1.xml.rels"] = relations([("table", "table1.xml")])
        parts["xl/table1.xml"] = f'<table xmlns="{X}" ref="{table}"/>'
    return zipped(parts)


def hwpx(body):
    namespaces = " ".join(
        f'xmlns:{prefix}="http://www.hancom.co.kr/hwpml/2011/{name}"'
        for prefix, name in (("hs", "section"), ("hp", "paragraph"))
    )
    section = f"<hs:sec {namespaces}>{body}</hs:sec>"
    parts = {"mimetype": "application/hwp+zip", "Contents/section0.xml": section}
    return zipped(parts | {"BinData/image1.png": "나는학교"})
