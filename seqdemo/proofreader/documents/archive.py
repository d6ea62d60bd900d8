"""What the zipped formats share: the archive, and its XML parts read with their offsets."""

import copy
import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from heapq import merge
from urllib.parse import unquote
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from seqdemo.errors import InputError, Phrase
from seqdemo.proofreader.documents.document import Document
from seqdemo.proofreader.documents.formats import File
from seqdemo.proofreader.documents.prose import Fixes, Prose, Splice, spliced

Attributes = dict[str, str]

_OLE = b"\xd0\xcf\x11\xe0"  # how .doc, .xls and .hwp begin, and Office files with a password
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_ENTITY = re.compile(r"&#?\w+;")


class Archive(Document):
    xml: Sequence["XmlPart"]  # the parts with prose, which `_parse` finds

    def __init__(self, file: File) -> None:
        super().__init__(file)
        if file.data.startswith(_OLE):
            raise self.locked()
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(file.data))
        except _DAMAGE as error:
            raise self.damaged(Phrase("it can't be unzipped"), aside=f"{error}.") from None
        members = self._zip.infolist()
        self.members = {member.filename: member for member in members}
        if sum(member.file_size for member in members) > file.max_unpacked:
            raise InputError(
                "{name} unpacks to more than {limit:,} MB, most of it in {part}.",
                name=file.name,
                limit=file.max_unpacked // 10**6,
                part=max(members, key=lambda member: member.file_size).filename,
            )
        if any(member.flag_bits & 1 for member in members):
            raise self.locked()
        if len(self.members) < len(members):
            raise self.damaged(Phrase("two parts have the same name"))
        self._parse()
        self.parts = [part.prose for part in self.xml]

    def _parse(self) -> None:
        raise NotImplementedError

    def _write(self, fixes: list[Fixes]) -> bytes:
        changed = ((part, own) for part, own in zip(self.xml, fixes, strict=True) if len(own.at))
        return self.rezipped({part.name: part.written(part.splices(own)) for part, own in changed})

    def read(self, name: str) -> bytes:
        if (member := self.members.get(name)) is None:
            raise self.damaged(Phrase("{part} is missing", part=name))
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.damaged(Phrase("{part} is packed in an unusual way", part=name))
        try:
            with self._zip.open(member) as stream:
                return stream.read(member.file_size + 1)  # with no size, it would unpack any amount
        except _DAMAGE as error:
            cause = Phrase("{part} can't be unzipped", part=name)
            raise self.damaged(cause, aside=f"{error}.") from None

    def rezipped(self, changed: dict[str, bytes]) -> bytes:
        """The archive with these parts changed or added. The rest keep their order and dates."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as result:
            result.comment = self._zip.comment
            for name, member in self.members.items():
                data = changed[name] if name in changed else self.read(name)
                result.writestr(copy.copy(member), data, compresslevel=3)
            for name in sorted(changed.keys() - self.members.keys()):
                result.writestr(zipfile.ZipInfo(name), changed[name], zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def related(self, name: str) -> dict[str, tuple[str, str]]:
        """The parts that an Office part refers to, as (kind, name) by id. "" is the package."""
        if relations_of(name) not in self.members:
            return {}
        found = {}
        for relation in Listing(self, relations_of(name)).of("Relationship"):
            if relation.get("TargetMode") != "External":
                target = posixpath.join("/", posixpath.dirname(name), relation.get("Target", ""))
                target = posixpath.normpath(target).lstrip("/")
                kind = relation.get("Type", "").rpartition("/")[2]
                target = target if target in self.members else unquote(target)
                found[relation.get("Id", "")] = kind, target
        return found

    def listed(self, name: str, kind: str) -> list["Listing"]:
        """The small parts of one kind that a part refers to."""
        parts = (part for its_kind, part in self.related(name).values() if its_kind == kind)
        return [Listing(self, part) for part in parts if part in self.members]

    def main_part(self) -> str:
        for kind, name in self.related("").values():
            if kind == "officeDocument":
                return name
        raise self.damaged(Phrase("it has no main part"))

    def damaged(self, cause: Phrase, aside: str = "") -> InputError:
        return InputError(
            "{name} is not a valid {format} file ({cause}).",
            name=self.file.name,
            format=self.format.upper(),
            cause=cause,
            aside=aside,
        )

    def locked(self) -> InputError:
        return InputError(
            "{name} has a password, or is in an older format. Save it as {format} without one.",
            name=self.file.name,
            format=self.format.upper(),
        )


def relations_of(name: str) -> str:
    folder, base = posixpath.split(name)
    return posixpath.join(folder, "_rels", f"{base}.rels")


class XmlPart:
    """One XML file of an archive. A subclass takes its elements as `parse` meets them."""

    def __init__(self, archive: Archive, name: str) -> None:
        self.archive, self.name = archive, name
        data = archive.read(name)
        self._codec = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(data[:2], "utf-8")
        try:
            self.source = data.decode(self._codec)
        except UnicodeDecodeError as error:
            raise archive.malformed(
                data.count(b"\n", 0, error.start) + 1, Phrase("not UTF-8"), name
            ) from None
        self.prose = Prose(self.source, archive.count)
        self.root = ""  # without its prefix
        self.prefix = ""  # that of the root, such as "w:"

    def parse(self) -> None:
        self._data, self._bytes_read, self._characters_read = self.source.encode(), 0, 0
        self._parser = parser = expat.ParserCreate("utf-8")
        parser.StartElementHandler = self._start_root
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.characters
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        try:
            parser.Parse(self._data, True)
        except expat.ExpatError as error:
            cause = Phrase("a syntax error at column {column}", column=error.offset + 1)
            aside = f"The parser says: {expat.ErrorString(error.code)}."
            raise self.archive.malformed(error.lineno, cause, self.name, aside) from None
        finally:
            del self._data, self._parser

    def _start_root(self, tag: str, attributes: Attributes) -> None:
        prefix, colon, self.root = tag.rpartition(":")
        self.prefix = prefix + colon
        self._parser.StartElementHandler = self.start
        self.start(tag, attributes)

    def rest_as_tree(self) -> Element:
        """A tree, without prefixes, that takes all further elements in place of `start`."""
        builder = TreeBuilder()
        tree = builder.start("rest", {})

        def start(tag: str, attributes: Attributes) -> None:
            builder.start(_local(tag), {_local(name): text for name, text in attributes.items()})

        self._parser.StartElementHandler = start
        self._parser.EndElementHandler = lambda tag: builder.end(_local(tag))
        self._parser.CharacterDataHandler = builder.data
        return tree

    def _refuse_doctype(self, *_: object) -> None:
        # Its entities could expand without limit, and no office program writes one.
        raise self.archive.malformed(self._parser.CurrentLineNumber, Phrase("a DOCTYPE"), self.name)

    def start(self, tag: str, attributes: Attributes) -> None:
        pass

    def end(self, tag: str) -> None:
        pass

    def characters(self, text: str) -> None:
        pass

    def offset(self) -> int:
        """Where in `source` the tag or text now being handled begins. Expat counts in bytes."""
        index = self._parser.CurrentByteIndex
        self._characters_read += len(self._data[self._bytes_read : index].decode())
        self._bytes_read = index
        return self._characters_read

    def tag_end(self, start: int) -> int:
        return self.source.index(">", start) + 1

    def add_text(self, text: str, start: int) -> int:
        """Add what `characters` was given, and return where in the source it ends."""
        # Expat gives each entity and line end by itself.
        if len(text) == 1 and (entity := _ENTITY.match(self.source, start)):
            self.prose.add_escape(text, start, entity.end())
            return entity.end()
        self.prose.add(text, start)
        return start + len(text)

    def written(self, splices: Iterable[Splice]) -> bytes:
        return spliced(self.source, splices).encode(self._codec)

    def appending(self, xml: str) -> Splice:
        """The splice that adds to the end of the root element."""
        closing = self.source.rfind(f"</{self.prefix}{self.root}")
        if closing >= 0:
            return closing, closing, xml
        closing = self.source.rindex("/>")
        return closing, closing + 2, f">{xml}</{self.prefix}{self.root}>"

    def splices(self, fixes: Fixes) -> Iterable[Splice]:
        """The fixes, and whatever else must change with them."""
        return merge(fixes.splices(), self._preserving(fixes))

    def _preserving(self, fixes: Fixes) -> Iterator[Splice]:
        """Office drops a space at the edge of a text, unless its tag says xml:space="preserve"."""
        source, added = self.source, fixes.at[~fixes.removes].tolist()
        at_edges = (at for at in added if source[at - 1] == ">" or source[at] == "<")
        for start in sorted({source.rindex("<", 0, at) for at in at_edges}):
            end = self.tag_end(start) - 1
            name, *attributes = source[start + 1 : end].split()
            if _local(name) == "t" and "xml:space" not in "".join(attributes):
                yield end, end, ' xml:space="preserve"'


class OpenElements(list[str]):
    """The names of the elements around the parser's place, and whether a reader would see it."""

    def __init__(self) -> None:
        super().__init__([""])
        self._hidden_at = 0  # the depth of the element whose content is being passed over
        self._is_deleted = False  # HWPX marks where a tracked deletion begins and ends

    def enter(self, name: str) -> bool:
        """False within a hidden element."""
        self.append(name)
        if name in ("deleteBegin", "deleteEnd") and not self._hidden_at:
            self._is_deleted = name == "deleteBegin"
        return not self._hidden_at

    def leave(self) -> str | None:
        """The name of the element that ends, unless it is hidden."""
        name = self.pop()
        if not self._hidden_at:
            return name
        if len(self) < self._hidden_at:
            self._hidden_at = 0
        return None

    def hide(self, levels_up: int = 0) -> None:
        """Pass over the rest of the innermost element, or of one around it."""
        self._hidden_at = len(self) - levels_up

    @property
    def shows_text(self) -> bool:
        return not self._hidden_at and not self._is_deleted


class Listing(XmlPart):
    """A small part that holds no prose, as a tree."""

    def __init__(self, archive: Archive, name: str) -> None:
        super().__init__(archive, name)
        self.parse()

    def start(self, tag: str, attributes: Attributes) -> None:
        self.tree = self.rest_as_tree()
        self.tree.tag, self.tree.attrib = self.root, attributes

    def of(self, tag: str) -> list[Element]:
        return list(self.tree.iter(tag))


def _local(name: str) -> str:
    return name.rpartition(":")[2]
