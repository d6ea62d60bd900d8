"""All the words of a Word or HWPX document as plain text. The two name most things alike."""

from seqdemo.proofreader.documents.archive import Archive, Attributes, OpenElements, XmlPart
from seqdemo.proofreader.documents.tables import table_text

# Tab stops, deleted text, the second copy of a text box, ruby and memos.
_UNSEEN = frozenset(["pPr", "del", "moveFrom", "Fallback", "rt", "hiddenComment", "fieldBegin"])
_CHARACTERS = {
    **dict.fromkeys(["tab", "ptab"], "\t"),
    **dict.fromkeys(["br", "cr", "lineBreak"], "\n"),
    **dict.fromkeys(["nbSpace", "fwSpace"], " "),
    "noBreakHyphen": "-",
}
_MAX_SPAN = 63  # columns: Word allows no more


def paragraphs_text(archive: Archive) -> str:
    """A line a paragraph, or a row of a table. A picture leaves nothing."""
    texts = (_Reader(archive, part.name).text for part in archive.xml)
    return "\n".join(text.rstrip("\n") for text in texts if text.strip()) + "\n"


class _Reader(XmlPart):
    def __init__(self, archive: Archive, name: str) -> None:
        super().__init__(archive, name)
        self._path = OpenElements()
        self._texts: list[list[str]] = [[]]  # the pieces of the whole, and of each open cell
        self._rows: list[list[str]] = [[]]  # the cells of each open row
        self._spans: list[int] = [1]  # the columns that each open cell covers
        self.parse()
        self.text = "".join(self._texts[0])

    def start(self, tag: str, attributes: Attributes) -> None:
        if not self._path.enter(tag := tag.rpartition(":")[2]):
            return
        value = attributes.get(f"{self.prefix}val", "")
        if tag in _UNSEEN:
            self._path.hide()
        elif tag in _CHARACTERS:
            self._texts[-1].append(_CHARACTERS[tag])
        elif tag in ("p", "tbl"):  # a text box or a table may stand inside a paragraph
            self._end_line()
        elif tag == "tr":
            self._rows.append([])
        elif tag == "tc":
            self._texts.append([])
            self._spans.append(1)
        elif tag == "gridSpan" and value.isdecimal():
            self._spans[-1] = min(int(value[:9]), _MAX_SPAN)
        elif tag == "cellAddr" and (column := attributes.get("colAddr", "")).isdecimal():
            # HWPX leaves out the cells that a merged one covers.
            self._rows[-1] += [""] * min(int(column[:9]) - len(self._rows[-1]), _MAX_SPAN)

    def characters(self, text: str) -> None:
        if self._path[-1] in ("t", "mainText") and self._path.shows_text:
            self._texts[-1].append(text)

    def end(self, tag: str) -> None:
        name = self._path.leave()
        if name == "p":
            self._texts[-1].append("\n")
        elif name == "tc":
            text = "".join(self._texts.pop()).strip("\n")
            # A table inside a cell is flattened, or its quotes would double at each level.
            text = text if len(self._texts) == 1 else " ".join(text.split())
            self._rows[-1] += [text, *[""] * (self._spans.pop() - 1)]
        elif name == "tr":
            cells, is_inner = self._rows.pop(), len(self._texts) > 1
            self._texts[-1].append(" ".join(cells) + "\n" if is_inner else table_text([cells]))

    def _end_line(self) -> None:
        if self._texts[-1] and not self._texts[-1][-1].endswith("\n"):
            self._texts[-1].append("\n")
