"""Which format a file's name stands for, and what to do about those that we can't edit."""

import math
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import NamedTuple

from seqdemo.errors import InputError
from seqdemo.proofreader.documents.columns import Columns

MAX_UNPACKED = 256 * 10**6  # bytes in an archive


@dataclass(frozen=True)
class File:
    """A document's bytes, and how to read them."""

    data: bytes = field(repr=False)
    name: str
    format: str
    encoding: str | None
    columns: Columns
    max_unpacked: int
    max_text: float = math.inf  # characters of prose
    linked: frozenset[str] = frozenset()  # headings that other files link to: see links.py


class Format(NamedTuple):
    reader: str  # module.Class, imported when it is needed
    extensions: str
    has_columns: bool = False


FORMATS = {
    "text": Format("document.TextDocument", "txt text"),
    "csv": Format("csv.Csv", "csv", has_columns=True),
    "tsv": Format("csv.Tsv", "tsv tab", has_columns=True),
    "xlsx": Format("xlsx.Xlsx", "xlsx xlsm", has_columns=True),
    "json": Format("json.Json", "json", has_columns=True),
    "jsonl": Format("json.Json", "jsonl ndjson", has_columns=True),
    "markdown": Format("markdown.Markdown", "md markdown mdown mkd qmd rmd"),
    "mdx": Format("mdx.Mdx", "mdx"),
    "ipynb": Format("notebook.Notebook", "ipynb"),
    "po": Format("po.Po", "po pot"),
    "html": Format("html.Html", "html htm xhtml"),
    "srt": Format("subtitles.Srt", "srt"),
    "vtt": Format("subtitles.Vtt", "vtt"),
    "smi": Format("html.Smi", "smi sami"),
    "ass": Format("subtitles.Ass", "ass ssa"),
    "docx": Format("docx.Docx", "docx docm"),
    "hwpx": Format("hwpx.Hwpx", "hwpx"),
}
EXTENSIONS = {f".{e}": name for name, format in FORMATS.items() for e in format.extensions.split()}

_SAVE_AS = {
    "HWPX": "hwp hwt hml",
    "DOCX": "doc dot dotx odt rtf pages wps",
    "XLSX": "xls xlsb xltx ods numbers cell",
    "CSV": "parquet feather sqlite db",
}
_COPY_THE_TEXT = "pdf ppt pptx odp key show epub xps eml msg mht mhtml"
_PICTURES = "png jpg jpeg gif bmp webp tif tiff heic avif ico psd"
_PACKED = "zip gz bz2 xz zst 7z rar tar tgz"
_MARKUP = (
    "rst rest adoc asciidoc tex ltx sty bib typ org textile wiki mediawiki creole pod rdoc "
    "texi texinfo man roff rnw mdoc mdsvex svx xml dita xlf xliff ttml resx ftl liquid "
    "njk hbs mustache twig jinja jinja2 j2 erb ejs pug haml slim cshtml razor"
)
_CODE = (
    "py pyi js mjs cjs jsx ts tsx vue svelte astro java kt kts scala gradle c h cc cpp cxx hpp cs "
    "vb go rs rb php pl lua r jl m mm swift dart hs ex exs erl clj sh bash zsh bat cmd ps1 sql css "
    "scss sass less jsp asp aspx xsl svg plist xaml yaml yml toml ini cfg conf env properties "
    "strings arb json5 jsonc geojson proto tf diff patch ics vcf reg mo"
)


def format_of(name: str, format: str | None = None) -> str:
    """`format` if one is given, else the extension's. An unknown extension is plain text."""
    if format is not None:
        key = str(format).lower().lstrip(".")
        if key not in FORMATS and f".{key}" not in EXTENSIONS:
            raise InputError(
                "There is no format {format!r}. Choose from: {formats}",
                format=format,
                formats=", ".join(FORMATS),
            )
        return EXTENSIONS.get(f".{key}", key)
    if error := refusal(name):
        raise error
    return EXTENSIONS.get(PurePath(name).suffix.lower(), "text")


def refusal(name: str) -> InputError | None:
    """What to do instead, if this is a known type that we can't edit safely."""
    extension = PurePath(name).suffix.lower()[1:]
    for format, extensions in _SAVE_AS.items():
        if extension in extensions.split():
            return InputError(
                "{name} can't be edited safely. Save it as {format} first.",
                name=name,
                format=format,
            )
    if extension in _COPY_THE_TEXT.split():
        return InputError(
            "{name} can't be edited safely. Copy its text into a .txt file first.",
            aside="--unwrap rejoins broken lines.",
            name=name,
        )
    if extension in _PICTURES.split():
        return InputError("{name} is a picture. Turn it into text with OCR first.", name=name)
    if extension in _PACKED.split():
        return InputError("{name} is an archive. Unpack it first.", name=name)
    if extension in _MARKUP.split():
        return InputError(
            "{name} is in a markup that we can't tell from prose, and a space could break it.",
            name=name,
        )
    if extension in _CODE.split() or PurePath(name).name in ("Makefile", "Dockerfile"):
        return InputError("{name} is code or settings, which a space could break.", name=name)
    return None
