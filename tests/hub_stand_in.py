"""A small Hugging Face Hub on loopback, written from the calls in huggingface_hub's source.

Large files go through Git LFS, as `env` switches off Xet, the Hub's newer transfer. A test may
switch it on for uploads. Xet's blocks are taken but not unpacked, so the repo holds `xet_pointer`.
"""

import base64
import hashlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import yaml

TOKEN = "hf_standInTokenOfAda"
OWNER = "ada"
LICENSES = ("mit", "cc-by-sa-4.0")
INLINE_LIMIT = 10_000_000
REPO = r"(?P<repo>[\w.-]+/[\w.-]+)"


def xet_pointer(sha256, size):
    return f"{size} bytes in Xet's store, with SHA-256 {sha256}".encode()


class Refusal(Exception):
    def __init__(self, status, code="", message="", reply=None):
        self.reply = reply or {"error": message, "url": message}
        self.status, self.headers = status, {"X-Error-Code": code, "X-Error-Message": message}


@dataclass
class Repo:
    private: bool = False
    gated: bool = False
    commits: dict = field(default_factory=dict)  # hash -> {path: bytes}, oldest first
    titles: dict = field(default_factory=dict)  # hash -> the commit's title
    variables: dict = field(default_factory=dict)

    @property
    def files(self):
        return self.commits[self.resolve("main")]

    def commit(self, files, sha=None):
        sha = sha or hashlib.sha1(f"{id(self)} {len(self.commits)}".encode()).hexdigest()
        self.commits[sha] = files
        return sha

    def resolve(self, revision):
        if revision in (None, "main"):
            return list(self.commits)[-1]
        if revision not in self.commits:
            raise Refusal(404, "RevisionNotFound")
        return revision


class HubStandIn(ThreadingHTTPServer):
    def __init__(self, home):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.large_files, self.pages, self.downloads = {}, {}, {}, []
        self.xet_uploads = []  # "xorbs" are blocks of content, and "shards" list each file's
        self.paid, self.full, self.stalled, self.stopped = True, False, False, threading.Event()
        self.env = {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_HUB_CACHE": str(home / "hub"),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_XET": "1",
            "HF_XET_CACHE": str(home / "xet"),
            "HF_HUB_OFFLINE": "0",
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def add(self, name, files, kind="model", **options):
        repo = self.repos[kind, name] = Repo(**options)
        repo.commit(files)
        return repo


class Handler(BaseHTTPRequestHandler):
    API = rf"/api/(?P<kind>model|space|dataset)s/{REPO}"
    SITE = rf"/(?:(?P<kind>space|dataset)s/)?{REPO}"
    ROUTES = (
        ("/api/repos/create", "create"),
        ("/api/validate-yaml", "validate"),
        (r"/lfs/(?P<oid>\w+)", "store_large_file"),
        (r"/xet/(?:v\d/)?(?P<what>xorbs|shards).*", "store_in_xet"),
        (rf"{API}/xet-write-token/main", "xet_token"),
        (rf"{API}(?:/revision/(?P<revision>[^/]+))?", "info"),
        (rf"{API}/tree/(?P<revision>[^/]+)", "tree"),
        (rf"{API}/commits/main", "commits"),
        (rf"{API}/preupload/main", "preupload"),
        (rf"{API}/commit/main", "commit"),
        (rf"{API}/variables", "variables"),
        (rf"{SITE}\.git/info/lfs/objects/batch", "large_file_batch"),
        (rf"{SITE}/resolve/(?P<revision>[^/]+)/(?P<path>.+)", "download"),
    )

    def log_message(self, *_):
        pass

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.stalled:
            self.server.stopped.wait()
            return
        self.extra_headers = {}
        try:
            status, reply = 200, self.route(unquote(urlsplit(self.path).path))
        except Refusal as refusal:
            status, self.extra_headers = refusal.status, refusal.headers
            reply = refusal.reply
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(content), **self.extra_headers}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    do_HEAD = do_POST = do_PUT = do_GET

    def route(self, path):
        if path in self.server.pages:
            self.server.downloads.append(path)
            return self.server.pages[path]
        for pattern, name in self.ROUTES:
            if match := re.fullmatch(pattern, path):
                parts = match.groupdict()
                if "repo" in parts:
                    self.name = parts["repo"]
                    parts["repo"] = self.find(parts.pop("kind") or "model", self.name)
                return getattr(self, name)(**parts)
        raise Refusal(404)

    def logged_in(self):
        sent = self.headers.get("Authorization")
        if sent not in (None, f"Bearer {TOKEN}"):
            raise Refusal(401, message="Invalid credentials in Authorization header")
        return sent is not None

    def check_may_write(self, name):
        if not self.logged_in():
            raise Refusal(401)
        if not name.startswith(f"{OWNER}/"):
            raise Refusal(403)

    def find(self, kind, name):
        repo, logged_in = self.server.repos.get((kind, name)), self.logged_in()
        if repo is None or (repo.private and not (logged_in and name.startswith(f"{OWNER}/"))):
            raise Refusal(404 if logged_in else 401, "RepoNotFound")
        if self.command == "POST":
            self.check_may_write(name)
        return repo

    def create(self):
        asked = json.loads(self.body)
        kind, name = asked.get("type", "model"), f"{asked['organization']}/{asked['name']}"
        self.check_may_write(name)
        url = f"{self.server.url}/{'spaces/' * (kind == 'space')}{name}"
        if kind == "space" and asked["sdk"] != "static" and not self.server.paid:
            raise Refusal(402)
        if (kind, name) in self.server.repos:
            raise Refusal(409, message=url)
        self.server.add(name, {}, kind, private=asked.get("visibility") == "private")
        return {"url": url}

    def validate(self):
        metadata = yaml.safe_load(json.loads(self.body)["content"].split("---\n")[1])
        if len(metadata.get("short_description", "")) > 60:
            raise Refusal(400)
        if metadata.get("license", "mit") not in LICENSES:
            message = f'"license" must be one of [{", ".join(LICENSES)}]'
            raise Refusal(400, reply={"errors": [{"message": message}]})
        return {}

    def info(self, repo, revision):
        return {"id": self.name, "sha": repo.resolve(revision), "private": repo.private}

    def tree(self, repo, revision):
        return [
            {"type": "file", "path": path, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for path, data in repo.commits[repo.resolve(revision)].items()
        ]

    def commits(self, repo):
        same = {"authors": [], "date": "2026-01-01T00:00:00.000Z", "message": ""}
        return [same | {"id": sha, "title": repo.titles.get(sha)} for sha in reversed(repo.commits)]

    def download(self, repo, revision, path):
        if repo.gated:
            raise Refusal(403, "GatedRepo")
        sha = repo.resolve(revision)
        if path not in repo.commits[sha]:
            raise Refusal(404, "EntryNotFound")
        data = repo.commits[sha][path]
        self.extra_headers = {"X-Repo-Commit": sha, "ETag": f'"{hashlib.sha1(data).hexdigest()}"'}
        if self.command == "GET":
            self.server.downloads.append(path)
        return data

    def preupload(self, repo):
        def mode(file):
            large = file["size"] > INLINE_LIMIT or b"\0" in base64.b64decode(file["sample"])
            return "lfs" if large else "regular"

        files = json.loads(self.body)["files"]
        return {
            "files": [
                {"path": f["path"], "uploadMode": mode(f), "shouldIgnore": False} for f in files
            ]
        }

    def large_file_batch(self, repo):
        return {
            "objects": [
                item | {"actions": {"upload": {"href": f"{self.server.url}/lfs/{item['oid']}"}}}
                for item in json.loads(self.body)["objects"]
            ]
        }

    def store_large_file(self, oid):
        if hashlib.sha256(self.body).hexdigest() != oid:
            raise Refusal(400)
        self.server.large_files[oid] = self.body
        return {}

    def xet_token(self, repo):
        self.check_may_write(self.name)
        return {"casUrl": f"{self.server.url}/xet", "accessToken": "xet", "exp": 2**32}

    def store_in_xet(self, what):
        self.server.xet_uploads.append(what)
        return {"was_inserted": True} if what == "xorbs" else {"type": "result", "result": 1}

    def commit(self, repo):
        if self.server.full:
            raise Refusal(402, message="Storage limit reached")
        files = dict(repo.files)
        for line in map(json.loads, self.body.splitlines()):
            change = line["value"]
            if line["key"] == "header":
                title = change["summary"]
            elif line["key"] == "file":
                files[change["path"]] = base64.b64decode(change["content"])
            elif line["key"] == "lfsFile" and "shards" in self.server.xet_uploads:
                files[change["path"]] = xet_pointer(change["oid"], change["size"])
            elif line["key"] == "lfsFile":
                files[change["path"]] = self.server.large_files[change["oid"]]
            elif line["key"] == "deletedFile":
                del files[change["path"]]
        sha = repo.commit(files)
        repo.titles[sha] = title
        return {"commitOid": sha, "commitUrl": f"{self.server.url}/{self.name}/commit/{sha}"}

    def variables(self, repo):
        if self.command == "GET":
            return {key: {"value": value} for key, value in repo.variables.items()}
        asked = json.loads(self.body)
        repo.variables[asked["key"]] = asked["value"]
        return {}
