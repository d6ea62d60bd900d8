"""The Language Server Protocol: when a file is checked, and what the editor is told and offered."""

import asyncio
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from seqdemo import __version__
from seqdemo.cli.lsp.checker import Checker
from seqdemo.cli.lsp.findings import REACH, Finding
from seqdemo.cli.lsp.keeping import keep
from seqdemo.errors import InputError, SeqdemoError
from seqdemo.languages import LANGUAGES, translate
from seqdemo.proofreader.documents import EXTENSIONS, FORMATS, NoColumnError
from seqdemo.proofreader.documents.formats import format_of, refusal
from seqdemo.proofreader.documents.links import own_links
from seqdemo.proofreader.documents.prose import LINE_END
from seqdemo.proofreader.spacer import Spacer
from seqdemo.terminal import cause_of

PAUSE = 0.2  # seconds without a key, after which the blocks at the edit are checked
SETTLE = 0.8  # further seconds, after which the whole file is
POLL = 1.0  # seconds between looks at the settings, for not every editor will watch files
QUICK_FIX, FIX_ALL = "quickfix", "source.fixAll.seqdemo"
# pygls counts these a character at a time, which is too slow for a thousand underlines.
_UNITS: dict[object, tuple[str, int]] = {
    types.PositionEncodingKind.Utf8: ("utf-8", 1),
    types.PositionEncodingKind.Utf16: ("utf-16-le", 2),
    types.PositionEncodingKind.Utf32: ("utf-32-le", 4),
}
_WORD = re.compile(rf".?\w{{0,{REACH}}}")


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, because pygls ends a line at a form feed too, and would misplace an edit.
        super().__init__("seqdemo", __version__, types.TextDocumentSyncKind.Full)
        self.files: dict[str, OpenFile] = {}
        self.language = "en"
        self.load_spacer = cache(Spacer.load)

    @property
    def root(self) -> Path | None:
        return Path(self.workspace.root_path).resolve() if self.workspace.root_path else None

    def warn(self, message: str) -> None:
        params = types.ShowMessageParams(types.MessageType.Warning, f"seqdemo: {message}")
        self.window_show_message(params)


server = Server()


class OpenFile:
    def __init__(self, document: TextDocument) -> None:
        self.document, self.path = document, Path(document.path)
        if not self.path.is_absolute():  # a new text, without a name
            self.path = (server.root or Path.cwd()) / "untitled"
        self.checker: Checker | None = None
        self.links = own_links(document.source, "")  # without a name, those to other files too
        self._words: Path | None = None
        self._problem: str | None = None
        self._shown: tuple[object, ...] = ()
        self.load()
        self._task = asyncio.create_task(self._watch_settings())

    def load(self) -> None:
        """Read the settings, and check the file."""
        self.checker, findings, before = None, [], self._settings_stamps()
        with self._reporting():
            if format := self._format():
                self.checker = Checker(self.path, format, server.language, server.load_spacer)
                self._words = self.checker.settings.options.words
                findings = self.checker.whole(self.document.source)
        self._stamps = self._settings_stamps() | before  # a change meanwhile must still show
        self._publish(findings)

    def _format(self) -> str | None:
        if self.document.uri.startswith("file:") and self.path.suffix.lower() in EXTENSIONS:
            return format_of(self.path.name)
        if self.document.language_id in FORMATS:  # such as a notebook's cell
            return self.document.language_id
        return None if refusal(self.path.name) else "text"

    def check_again(self) -> list[Finding]:
        """With the links to its headings that other files have by now."""
        findings = []
        if self.checker:
            self.checker.forget_other_files()
            with self._reporting():
                findings = self.checker.whole(self.document.source)
                self._publish(findings)
        return findings

    def changed(self) -> None:
        self._task.cancel()
        self._task = asyncio.create_task(self._check_after_pause())

    def close(self) -> None:
        self._task.cancel()
        self._publish([])

    async def _check_after_pause(self) -> None:
        if checker := self.checker:
            for seconds, check in ((PAUSE, checker.while_typing), (SETTLE, checker.whole)):
                await asyncio.sleep(seconds)
                with suppress(InputError):  # the markup is half typed, so the underlines stay
                    self._publish(check(self.document.source))
        await self._watch_settings()

    async def _watch_settings(self) -> None:
        while True:
            # Without a checker, what the settings name may be missing, and appear at any time.
            if self._settings_stamps() != self._stamps or (self._problem and not self.checker):
                self.load()
            await asyncio.sleep(POLL)

    def _settings_stamps(self) -> dict[Path, tuple[int, int]]:
        folders = (self.path.parent.resolve() / self.path.name).parents
        paths = [folder / name for folder in folders for name in ("seqdemo.toml", "pyproject.toml")]
        stamps = {}
        for path in filter(None, [*paths, self._words]):
            with suppress(OSError):
                stamps[path] = path.stat().st_mtime_ns, path.stat().st_size
        return stamps

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Say once why nothing is checked, however many files it concerns."""
        try:
            with suppress(NoColumnError):  # most JSON files hold no prose
                yield
            self._problem = None
        except (SeqdemoError, OSError) as error:
            told = {self._problem, *(file._problem for file in server.files.values())}
            self._problem = str(cause_of(error))
            if self._problem not in told:
                server.warn(self._problem)

    def _publish(self, findings: list[Finding]) -> None:
        document = self.document
        if self._shown != (document.version, findings):
            self._shown = document.version, findings
            lines = LINE_END.split(document.source)
            diagnostics = [self.diagnostic(finding, lines[finding.line]) for finding in findings]
            server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(document.uri, diagnostics, document.version)
            )

    def diagnostic(self, finding: Finding, line: str) -> types.Diagnostic:
        """It underlines the words on both sides of the gap."""
        slip, at, severity = finding.slip, finding.column, types.DiagnosticSeverity
        start = at - _word_length(line[max(at - REACH, 0) : at][::-1])
        at = finding.removals[-1] + 1 if finding.removals else at
        return types.Diagnostic(
            self.range(finding.line, line, start, at + _word_length(line[at : at + REACH])),
            f"{slip.typed} → {slip.fixed}  {slip.reason}".rstrip(),
            severity.Warning if slip.is_sure else severity.Hint,
            code=slip.change.kind,
            source="seqdemo",
        )

    def range(self, number: int, line: str, start: int, end: int) -> types.Range:
        """From code points to the units that the editor counts in."""
        codec, width = _UNITS[self.document.position_codec.encoding]
        columns = (len(line[:at].encode(codec, "surrogatepass")) // width for at in (start, end))
        return types.Range(*(types.Position(number, column) for column in columns))


def _word_length(text: str) -> int:
    return _WORD.match(text).end()  # type: ignore[union-attr]


@server.feature(types.INITIALIZE)
def initialize(params: types.InitializeParams) -> None:
    locales = params.locale, *map(os.getenv, ("LC_ALL", "LC_MESSAGES", "LANG"))
    language = next(filter(None, locales), "")[:2].lower()
    server.language = language if language in LANGUAGES else "en"


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def did_open(params: types.DidOpenTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.files[uri] = OpenFile(server.workspace.get_text_document(uri))


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def did_change(params: types.DidChangeTextDocumentParams) -> None:
    server.files[params.text_document.uri].changed()


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def did_save(params: types.DidSaveTextDocumentParams) -> None:
    saved = server.files[params.text_document.uri]
    old_links, saved.links = saved.links, own_links(saved.document.source, "")
    for file in [saved] if saved.links == old_links else server.files.values():
        file.check_again()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def did_close(params: types.DidCloseTextDocumentParams) -> None:
    server.files.pop(params.text_document.uri).close()


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    file, actions = server.files.get(params.text_document.uri), []
    if file and file.checker:
        with suppress(InputError):
            actions = list(_actions(file, file.checker, params.range))
    kinds = params.context.only or [QUICK_FIX if len(actions) > 1 else FIX_ALL]
    return [one for one in actions if any(f"{one.kind}.".startswith(f"{kind}.") for kind in kinds)]


def _actions(file: OpenFile, checker: Checker, chosen: types.Range) -> Iterator[types.CodeAction]:
    """They are commands, not edits: editors would apply an edit to a text that has changed."""
    source, language = file.document.source, checker.language
    findings, lines = checker.while_typing(source), LINE_END.split(source)
    fix_all_kinds = [FIX_ALL]

    def action(title: str, kind: str, command: str, *arguments: object) -> types.CodeAction:
        call = types.Command(title, command, arguments=[file.document.uri, *arguments])
        return types.CodeAction(title, kind, command=call)

    for finding in [one for one in findings if chosen.start.line <= one.line <= chosen.end.line]:
        slip, diagnostic = finding.slip, file.diagnostic(finding, lines[finding.line])
        if diagnostic.range.start <= chosen.end and chosen.start <= diagnostic.range.end:
            title = f"{slip.typed} → {slip.fixed}"
            fix = action(title, QUICK_FIX, "seqdemo.fix", str(hash(source)), *finding[:2])
            fix.diagnostics, fix.is_preferred = [diagnostic], slip.is_sure
            yield fix
            if checker.finder.can_keep(slip):
                title = translate("Keep “{words}” as typed", language, words=slip.typed)
                yield action(title, QUICK_FIX, "seqdemo.keep", slip.typed)
            fix_all_kinds = [QUICK_FIX, FIX_ALL]  # VS Code's menu shows only quick fixes
    if any(finding.slip.is_sure for finding in findings):
        title = translate("Fix all spacing in this file", language)
        yield from (action(title, kind, "seqdemo.fix", str(hash(source))) for kind in fix_all_kinds)


@server.command("seqdemo.fix")
async def fix(uri: str, text_hash: str, *place: int) -> None:
    """The slip at this line and column, or without those, all that are sure."""
    file = server.files.get(uri)
    if not file or str(hash(file.document.source)) != text_hash:
        server.warn(translate("The text has changed. Choose the fix again.", server.language))
        return
    lines, edits = LINE_END.split(file.document.source), []
    for line, column, slip, removals in file.check_again():
        if (line, column) == place if place else slip.is_sure:
            splices = [(at, at + 1, "") for at in removals] or [(column, column, " ")]
            for start, end, text in splices:
                edits.append(types.TextEdit(file.range(line, lines[line], start, end), text))
    # With the version, the editor refuses them if a key is pressed while they are on their way.
    target = types.OptionalVersionedTextDocumentIdentifier(uri, file.document.version)
    edit = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, edits)])
    await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))


@server.command("seqdemo.keep")
def keep_as_typed(uri: str, words: str) -> None:
    try:
        keep(words, server.files[uri].path, server.root)
    except (SeqdemoError, OSError) as error:
        server.warn(str(cause_of(error)))
    for file in server.files.values():
        file.load()
