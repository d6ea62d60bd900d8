"""SRT, WebVTT and ASS subtitles: the spoken text."""

import re

from seqdemo.errors import Phrase
from seqdemo.proofreader.documents.document import TextDocument
from seqdemo.proofreader.documents.prose import FIXED_SPACE, OPAQUE, lines
from seqdemo.proofreader.documents.tags import TAG, TaggedText

_TIMES = re.compile(r"\s*-?\d+:\d+[\d:.,]*\s*-+>\s*-?\d+:\d+")
_ASS_CODE = re.compile(r"\{[^{}]*+\}|\\[Nnh]?")
_DRAWING = re.compile(r"\\p(\d+)")


class Srt(TextDocument):
    markup = re.compile(r"</?[A-Za-z][^<>]*+>|\{(?:\\|[A-Za-z]:)[^{}]*+\}")

    def _parse(self) -> None:
        cue = None
        for number, (start, line) in enumerate(lines(self.source), 1):
            if _TIMES.match(line):
                cue = self._new_cue()
            elif not line.strip() or line.strip().isdecimal():
                self.prose.new_passage()
            elif cue:
                self._add_line(cue, start, start + len(line))
            else:
                raise self.malformed(number, Phrase("text before the first cue's times"))

    def _new_cue(self) -> TaggedText:
        self.prose.new_passage()
        return TaggedText(self.prose)

    def _add_line(self, cue: TaggedText, start: int, end: int) -> None:
        for code in self.markup.finditer(self.source, start, end):
            cue.text(start, code.start())
            start = code.end()
            # Karaoke times and {\an8} lie within the sentence.
            if (tag := TAG.match(code[0])) and tag[2].isalpha():
                name = tag[2].lower()
                name = "span" if name in ("c", "lang") else name  # WebVTT's own inline tags
                if tag[1]:
                    cue.close(name, start)
                else:
                    cue.open(name)
        cue.text(start, end)
        cue.mark(FIXED_SPACE)


class Vtt(Srt):
    markup = re.compile(r"<[^>]*+>?")

    def _parse(self) -> None:
        if self.source[self.start :].strip() and not self.source.startswith("WEBVTT", self.start):
            raise self.malformed(1, Phrase("it must begin with WEBVTT"))
        cue = None  # outside a cue lie its name, notes, styles and regions
        for start, line in lines(self.source):
            if _TIMES.match(line):
                cue = self._new_cue()
            elif not line:
                cue = None
            elif cue:
                self._add_line(cue, start, start + len(line))
            else:
                self.prose.comment(line.removeprefix("NOTE"))


class Ass(TextDocument):
    def _parse(self) -> None:
        section, fields = "", 10  # the text is the last field, and may hold commas
        for number, (start, line) in enumerate(lines(self.source), 1):
            kind, _, values = line.strip().lower().partition(":")
            if kind.startswith("[") and kind.endswith("]"):
                section = kind
            elif kind.startswith(";"):
                self.prose.comment(line)
            elif section == "[events]" and kind == "comment":
                self.prose.comment(values.split(",", fields - 1)[-1])
            elif not section and kind:
                raise self.malformed(number, Phrase("text before the first [section]"))
            elif section == "[events]" and kind == "format":
                fields = values.count(",") + 1
                if values.rpartition(",")[2].strip() != "text":
                    raise self.malformed(number, Phrase("Text must be the last field"))
            elif section == "[events]" and kind == "dialogue":
                parts = line.partition(":")[2].split(",", fields - 1)
                if len(parts) < fields:
                    raise self.malformed(number, Phrase("too few fields"))
                self._add_dialogue(start + len(line) - len(parts[-1]), start + len(line))

    def _add_dialogue(self, start: int, end: int) -> None:
        prose, is_drawing = self.prose, False
        prose.new_passage()
        for code in _ASS_CODE.finditer(self.source, start, end):
            if not is_drawing:
                prose.add(self.source[start : code.start()], start)
            start = code.end()
            if code[0][0] == "\\":
                prose.add_mark(FIXED_SPACE if len(code[0]) > 1 else OPAQUE)
            elif scales := _DRAWING.findall(code[0]):
                is_drawing = bool(scales[-1].strip("0"))
                prose.add_mark(OPAQUE)
            else:
                prose.comment(code[0])
        if not is_drawing:
            prose.add(self.source[start:end], start)
