"""Run the product as its users do, and make small corpora."""

import io
import os
import random
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent

# Written for these tests.
SENTENCES = [
    "오늘은 날씨가 맑아서 공원에 산책을 갔어요.",
    "동생이 냉장고에 있던 케이크를 몰래 먹었다.",
    "회의는 다음 주 수요일 오후에 열릴 예정입니다.",
    "너 어제 그 영화 봤어?",
    "정부는 내년부터 청년 지원 예산을 늘리겠다고 밝혔다.",
    "할머니께서 보내 주신 귤이 정말 달았습니다.",
    "비가 그치면 같이 자전거를 타고 싶나요?",
    "내일은 우리가 처음 만난 날이에요.",
]


def run(module, *arguments, **options):
    return python("-m", module, *arguments, **options)


def python(*arguments, stdin=b"", env=None, cwd=ROOT):
    """The output is text, with its line ends untouched."""
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=600,
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    return done


def assert_refused(done, cause):
    assert done.returncode != 0
    assert cause in done.stderr, done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr


def korean_corpus(lines=600):
    words, rng = " ".join(SENTENCES).split(), random.Random(0)
    return "".join(" ".join(rng.choices(words, k=6)) + "\n" for _ in range(lines))


def english_corpus(lines=400):
    words, rng = (
        ["the", "king", "doth", "well-nigh", "sleep", "o'er", "my", "lord"],
        random.Random(0),
    )
    return "".join(f"BOY:\n{' '.join(rng.choices(words, k=5))}.\n\n" for _ in range(lines))


def gutenberg_book():
    mark = "*** {} OF THE PROJECT GUTENBERG EBOOK X ***\n"
    return f"Legalese\n{mark.format('START')}{english_corpus()}{mark.format('END')}".encode()


def wikipedia_shard(articles):
    import pyarrow.parquet

    shard = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.table({"text": articles}), shard)
    return shard.getvalue()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def child_running(module, server):
    """Wait until the server has one process that runs `module`, and return it."""

    def found():
        return [it for it in psutil.Process(server.pid).children() if module in it.cmdline()]

    wait_until(found)
    [child] = found()
    return child


def has_ended(process):
    """In a container, nobody may be there to collect an orphan."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def serving(command, log, env=None, cwd=ROOT):
    """Start the page with `command`. Yields the process, with its address in `url`."""
    port = free_port()
    env = os.environ | {"GRADIO_SERVER_PORT": str(port)} | (env or {})
    with (
        open(log, "wb") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=env, cwd=cwd) as process,
    ):
        try:
            wait_until(lambda: "running at" in log.read_text() or process.poll() is not None)
            assert process.poll() is None, log.read_text()
            process.url, process.log = f"http://127.0.0.1:{port}", log
            yield process
        finally:
            process.terminate()


def assert_serves_all_tasks(url):
    from gradio_client import Client

    client = Client(url, verbose=False, analytics_enabled=False)
    assert client.predict("123+456", api_name="/add") == "579"
    assert len(client.predict("ROMEO:", 20, api_name="/generate")) == 26
    assert client.predict("나는학교에간다", api_name="/space") == "나는 학교에 간다"
    client.close()
