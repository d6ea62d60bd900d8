"""The least of an editor: it speaks to a real `seqdemo lsp`, and applies the edits that it gets."""

import json
import os
import queue
import re
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

ROOT = Path(__file__).parents[2]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
WARNING, HINT = 2, 4


class Editor:
    def __init__(self, *, units="utf-16", locale=None, root=None, env=None):
        self.process = subprocess.Popen(
            [sys.executable, "-m", "seqdemo", "lsp"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=ROOT,
            env=os.environ | {"LC_ALL": "C.UTF-8"} | (env or {}),
        )
        self.texts, self.versions, self.underlines, self.messages = {}, {}, {}, []
        self._units, self._ids, self._inbox = units, count(), queue.Queue()
        threading.Thread(target=self._read, daemon=True).start()
        capabilities = {"general": {"positionEncodings": [units]}}
        root = root and root.as_uri()
        self.request("initialize", capabilities=capabilities, locale=locale, rootUri=root)
        self.notify("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.stdin.close()  # as when an editor crashes
        try:
            self.process.wait(60)
        finally:
            self.process.kill()

    def open(self, path, text, language="plaintext"):
        """`path` may be a URI too. Returns the URI."""
        uri = path if isinstance(path, str) else path.as_uri()
        self.texts[uri], self.versions[uri] = text, 0
        document = {"uri": uri, "languageId": language, "version": 0, "text": text}
        self.notify("textDocument/didOpen", textDocument=document)
        self.catch_up()
        return uri

    def change(self, uri, text):
        self.texts[uri] = text
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        changes = [{"text": text}]
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)

    def save(self, uri):
        self.notify("textDocument/didSave", textDocument={"uri": uri})
        self.catch_up()

    def actions(self, uri, where=None, only=None):
        """By title. `where` is a diagnostic; the default is the start of the file."""
        start = where["range"]["start"] if where else {"line": 0, "character": 0}
        found = self.request(
            "textDocument/codeAction",
            textDocument={"uri": uri},
            range={"start": start, "end": start},
            context={"diagnostics": [], "only": only},
        )
        return {action["title"]: action for action in found}

    def choose(self, action):
        self.request("workspace/executeCommand", **action["command"])

    def current(self, uri):
        """The diagnostics, once there are some for the present text."""
        self.wait_for(lambda: self.underlines[uri].get("version") == self.versions[uri])
        return self.underlines[uri]["diagnostics"]

    def underlined(self, uri, severity=WARNING):
        found = [one["range"] for one in self.current(uri) if one["severity"] == severity]
        return [self.texts[uri][self._span(uri, one)] for one in found]

    def catch_up(self):
        self.actions("file:///none")

    def wait_for(self, condition):
        while not condition():
            self._receive()

    def notify(self, method, **params):
        self._send(method=method, params=params)

    def request(self, method, **params):
        self._send(id=(number := next(self._ids)), method=method, params=params)
        while "method" in (answer := self._receive()) or answer["id"] != number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _receive(self):
        message = self._inbox.get(timeout=120)
        method, params = message.get("method"), message.get("params")
        if method == "textDocument/publishDiagnostics":
            self.underlines[params["uri"]] = params
        elif method == "window/showMessage":
            self.messages.append(params["message"])
        elif method == "workspace/applyEdit":
            self._apply(*params["edit"]["documentChanges"])
            self._send(id=message["id"], result={"applied": True})
        return message

    def _apply(self, change):
        uri = change["textDocument"]["uri"]
        assert change["textDocument"]["version"] == self.versions[uri]
        text = self.texts[uri]
        for edit in reversed(change["edits"]):
            span = self._span(uri, edit["range"])
            text = text[: span.start] + edit["newText"] + text[span.stop :]
        self.change(uri, text)

    def _span(self, uri, range):
        text, (codec, width) = self.texts[uri], CODECS[self._units]
        starts = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))]

        def offset(line, character):
            before = text[starts[line] :].encode(codec)[: character * width]
            return starts[line] + len(before.decode(codec))

        return slice(offset(**range["start"]), offset(**range["end"]))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0"} | message, ensure_ascii=False).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split()[1]))))
