"""How long each format takes, beside its own prose as plain text.

python -m benchmarks.documents SPACED_TEXT [--megabytes 1 10] [--formats csv docx]

The documents are made from the text's lines, without their spaces: the most edits that there can
be. A size is that of the text file, or of the XML in an archive.
"""

import argparse
import io
import json
import time
import zipfile
from collections.abc import Callable, Iterable
from html import escape
from itertools import cycle
from pathlib import Path

from seqdemo import Spacer
from seqdemo.proofreader import documents
from seqdemo.textfiles import read_text

RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
TIMES = "00:00:01.000 --> 00:00:02.000"
LAYOUT = '<hp:linesegarray><hp:lineseg textpos="0" vertpos="0" vertsize="1000"/></hp:linesegarray>'


def marked(line: str, before: str, after: str) -> str:
    """The line with a few characters in another format."""
    return escape(line[:6]) + before + escape(line[6:9]) + after + escape(line[9:])


def word_paragraph(line: str) -> str:
    plain = '<w:r><w:rPr><w:rFonts w:hint="eastAsia"/></w:rPr><w:t>'
    bold, end = "<w:r><w:rPr><w:b/></w:rPr><w:t>", "</w:t></w:r>"
    return f"<w:p>{plain}{marked(line, end + bold, end + plain)}{end}</w:p>"


def hangul_paragraph(line: str) -> str:
    start, end = '<hp:run charPrIDRef="0"><hp:t>', "</hp:t></hp:run>"
    return f"<hp:p>{start}{marked(line, end + start, end + start)}{end}{LAYOUT}</hp:p>"


def without_jsx(line: str) -> str:
    return line.replace("<", "&lt;").replace("{", "\\{")


def mdx_block(line: str) -> str:
    text = without_jsx(marked(line, "**", "**"))
    return f'<Note title="참고" level={{2}}>\n  {text}\n</Note>'


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def notebook_cell(line: str) -> str:
    return f'{{"cell_type": "markdown", "metadata": {{}}, "source": [{quoted(line)}]}},\n'


def sheet_row(number: int) -> str:
    row = number + 1
    cells = f'<c r="A{row}"><v>{row}</v></c><c r="B{row}" t="s"><v>{number}</v></c>'
    return f'<row r="{row}">{cells}</row>'


# For each format, a record from its number and a line.
RECORDS: dict[str, Callable[[int, str], str]] = {
    "csv": lambda i, line: f'{i},김민준,"{line.replace(chr(34), chr(34) * 2)}",4.5\r\n',
    "tsv": lambda i, line: f"{i}\t김민준\t{line}\t4.5\n",
    "xlsx": lambda i, line: f"{sheet_row(i + 1)}\0<si><t>{escape(line)}</t></si>",
    "json": lambda i, line: json.dumps({"id": i, "text": line}, ensure_ascii=False) + ",\n",
    "jsonl": lambda i, line: json.dumps({"id": i, "text": line}) + "\n",  # with \uXXXX
    "markdown": lambda i, line: (marked(line, "**", "**") if i % 2 else line) + "\n\n",
    "mdx": lambda i, line: (mdx_block(line) if i % 2 else without_jsx(line)) + "\n\n",
    "ipynb": lambda i, line: notebook_cell(marked(line, "**", "**") if i % 2 else line),
    "po": lambda i, line: f'#: a.py:{i}\nmsgid "Text {i}"\nmsgstr {quoted(line)}\n\n',
    "html": lambda i, line: f'<p class="body">{marked(line, "<b>", "</b>")}</p>\n',
    "srt": lambda i, line: f"{i + 1}\n{TIMES.replace('.', ',')}\n{line}\n\n",
    "vtt": lambda i, line: f"{TIMES}\n{escape(line)}\n\n",
    "smi": lambda i, line: f"<SYNC Start={i}><P Class=KRCC>{escape(line)}\n",
    "ass": lambda i, line: f"Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,{line}\n",
    "docx": lambda i, line: word_paragraph(line),
    "hwpx": lambda i, line: hangul_paragraph(line),
}
FRAMES = {
    "csv": "id,name,text,score\r\n{}",
    "tsv": "id\tname\ttext\tscore\n{}",
    "json": "[{}null]",
    "ipynb": '{{"cells": [{}{{"cell_type": "code", "source": []}}]}}',
    "vtt": "WEBVTT\n\n{}",
    "ass": "[Events]\n{}",
}


def make(format: str, lines: Iterable[str], size: float) -> bytes:
    records = []
    for number, line in enumerate(cycle(lines)):
        records.append(RECORDS[format](number, line))
        if (size := size - len(records[-1].encode())) <= 0:
            break
    body = "".join(records)
    if format == "hwpx":
        return zipped({"Contents/section0.xml": f"<hs:sec>{body}</hs:sec>"})
    if format == "docx":
        return zipped(office(f"<w:document><w:body>{body}</w:body></w:document>"))
    if format == "xlsx":
        rows, strings = map("".join, zip(*(record.split("\0") for record in records), strict=True))
        parts = office('<workbook><sheet name="Sheet1" r:id="worksheet"/></workbook>')
        parts["_rels/main.xml.rels"] = relations(worksheet="sheet.xml", sharedStrings="strings.xml")
        parts["sheet.xml"] = f"<worksheet>{sheet_row(0)}{rows}</worksheet>"
        return zipped(parts | {"strings.xml": f"<sst><si><t>text</t></si>{strings}</sst>"})
    return FRAMES.get(format, "{}").format(body).encode()


def office(main: str) -> dict[str, str]:
    return {"_rels/.rels": relations(officeDocument="main.xml"), "main.xml": main}


def relations(**targets: str) -> str:
    items = (
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f"<Relationships>{''.join(items)}</Relationships>"


def zipped(parts: dict[str, str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def measure(spacer: Spacer, format: str, data: bytes) -> tuple[int, float, float]:
    """The characters of prose, the time for the document, and the Spacer's share of that."""
    start = time.perf_counter()
    document = documents.read(data, "benchmark", format=format, columns="text")
    text, read = document.text, time.perf_counter()
    edits = spacer.space(text).edits
    spaced = time.perf_counter()
    document.apply(edits)
    return len(text), time.perf_counter() - start, spaced - read


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--formats", nargs="+", choices=RECORDS, default=list(RECORDS))
    args = parser.parse_args()
    lines = ["".join(line.split()) for line in read_text(args.text).splitlines() if line.strip()]
    spacer = Spacer.load()
    print("| format | MB | characters of prose | seconds | as plain text | ratio |")
    print("|---|---|---|---|---|---|")
    for format in args.formats:
        measure(spacer, format, make(format, lines, 10_000))  # imports its parser
        for megabytes in args.megabytes:
            count, whole, plain = measure(spacer, format, make(format, lines, megabytes * 1e6))
            figures = f"{count:,} | {whole:.2f} | {plain:.2f} | {whole / plain:.2f}"
            print(f"| {format} | {megabytes:g} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
