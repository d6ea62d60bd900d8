"""Build a site, and serve it as a file server does."""

import functools
import json
import os
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.helpers import run

PATH = "/pages/my%20demo/"  # where the browser tests put the site


def need_npm():
    if not shutil.which("npm"):
        missing = "Building a site needs npm: install Node.js."
        pytest.fail(missing) if os.getenv("CI") else pytest.skip(missing)


def build(out, *options):
    need_npm()
    done = run("seqdemo", "site", out, *options)
    assert done.returncode == 0, done.stderr
    return out


def downloads_of(folder):
    """The path of each download, and that of each model by its name."""
    page = (folder / "index.html").read_text("utf-8")
    site = json.JSONDecoder().raw_decode(page, page.rindex('{"downloads"'))[0]
    paths = {name: download["path"] for name, download in site["downloads"].items()}
    models = site["setup"]["models"]
    return paths | {place.rpartition("/")[2]: paths[name] for place, name in models.items()}


class FileServer(ThreadingHTTPServer):
    """Python's own, on loopback. It notes what it is asked for, and its line can be cut."""

    def __init__(self, folder, *, cors=False):
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=folder))
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.folder, self.cors, self.asked, self.redirects = folder, cors, [], {}
        self.drops = lambda path: False
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """A browser may leave in the middle of a download."""


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        if self.server.drops(self.path):
            return
        self.server.asked.append(self.path)
        if self.path not in self.server.redirects:
            super().do_GET()
            return
        self.send_response(302)
        self.send_header("Location", self.server.redirects[self.path])
        self.end_headers()

    def end_headers(self):
        if self.server.cors:
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()
