"""Nothing is sent anywhere, and nothing is written outside the folders that the docs name."""

from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.helpers import korean_corpus
from tests.tracing import trace

CACHE = "home/.cache/seqdemo"
needs_keras = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs TensorFlow")


def assert_keeps_to(places, program, folder):
    written, called = trace(program, folder)
    assert called == set()
    allowed = [folder / place for place in places]
    on_the_way = {parent for place in allowed for parent in place.parents}
    strays = {path for path in written - on_the_way if not any(map(path.is_relative_to, allowed))}
    assert strays == set()
    assert [path for path in (folder / "tmp").rglob("*") if not path.is_dir()] == []


def test_the_trace_sees_what_a_childs_native_code_does(tmp_path):
    program = """
import ctypes, os
libc = ctypes.CDLL(None)
with socket.create_server(("127.0.0.2", 8000)) as mock:
    if os.fork() == 0:
        libc.mkdir(b"home/.stray", 0o700)
        libc.fopen(b"home/.stray/id", b"w")
        address = struct.pack("H", socket.AF_INET) + struct.pack("!H4B8x", 8000, 127, 0, 0, 2)
        os._exit(libc.connect(libc.socket(socket.AF_INET, socket.SOCK_STREAM, 0), address, 16))
    assert os.wait()[1] == 0
"""
    stray = tmp_path / "home" / ".stray"
    assert trace(program, tmp_path) == ({stray, stray / "id"}, {"127.0.0.2:8000"})


def test_loading_and_running_the_models_writes_nothing(tmp_path):
    program = """
from seqdemo import Adder, Spacer, Writer
assert Adder.load().add("1+2") and Writer.load().generate(length=5)
assert Spacer.load().space("나는학교에간다").changes
"""
    assert_keeps_to([], program, tmp_path)


def test_spacing_writes_only_its_output(tmp_path):
    (tmp_path / "a.md").write_text("나는학교에간다\n", "utf-8")
    (tmp_path / "out").mkdir()
    program = "from seqdemo.cli import main; main(['space', 'a.md', '-o', 'out/a.md'])"
    assert_keeps_to(["out"], program, tmp_path)
    assert (tmp_path / "out" / "a.md").read_text("utf-8") == "나는 학교에 간다\n"


def test_serving_writes_only_temporary_files_and_the_cache(tmp_path):
    program = """
import json, sys, urllib.request
from pathlib import Path
from tests.helpers import serving

def fetch(path, data=None):
    body = data and json.dumps({"data": data}).encode()
    request = urllib.request.Request(server.url + path, body, {"Content-Type": "application/json"})
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()

with serving([sys.executable, "-m", "seqdemo", "serve"], Path("log"), cwd=".") as server:
    assert b"seqdemo" in fetch("/")
    for name, question in ("add", "1+2"), ("generate", "ROMEO:"), ("space", "나는학교에간다"):
        event = json.loads(fetch(f"/gradio_api/call/{name}", [question]))["event_id"]
        assert b"event: complete" in fetch(f"/gradio_api/call/{name}/{event}")
"""
    # Gradio completes its own installation as it is imported, as Python does with bytecode.
    gradio = Path(find_spec("gradio").origin).parent
    assert_keeps_to(["tmp", CACHE, gradio, "log"], program, tmp_path)


@needs_keras
def test_training_writes_only_its_model_its_run_and_the_cache(tmp_path):
    (tmp_path / "a.txt").write_text(korean_corpus(), "utf-8")
    program = """
from seqdemo.cli import main
main("train text --corpus a.txt --out out/model --steps 2 --validations 1 --units 8".split())
"""
    assert_keeps_to(["out", "tmp", CACHE], program, tmp_path)
    assert (tmp_path / "out" / "model" / "training.png").exists()


@needs_keras
def test_the_train_tab_writes_only_temporary_files_and_the_cache(tmp_path):
    program = """
from seqdemo.store.cache import keep_library_files_in_cache
from seqdemo.web.views.tabs import train
from seqdemo.web.training.processes import ServerRuns
from tests.helpers import wait_until
from tests.web.views.training import press_start

keep_library_files_in_cache()  # as the server has done
runs = ServerRuns()
press_start(runs, task="memory", distance=3)
[job] = runs.jobs
wait_until(lambda: job.curve or not job.is_going, 600)
train.stop(runs)
wait_until(lambda: not job.is_going)
assert job.state == "done", job.error
"""
    assert_keeps_to(["tmp", CACHE], program, tmp_path)
