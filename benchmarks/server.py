"""The page under load: start-up, views, a classroom, long generations, memory."""

import argparse
import itertools
import json
import random
import secrets
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.measuring import best_seconds
from seqdemo.models.addition.question import MAX_DIGITS
from seqdemo.store.find import BUNDLED_BY_TASK
from seqdemo.web.limits import MAX_GENERATED, MAX_PROMPT, MAX_TEXT
from seqdemo.web.views.controls import controls_in
from seqdemo.web.views.models import Models
from seqdemo.web.views.page import Page

PORT = 7899
URL = f"http://127.0.0.1:{PORT}"
BARE = f"""
import gradio
with gradio.Blocks(analytics_enabled=False) as page:
    pass
page.launch(server_port={PORT}, ssr_mode=False, quiet=True, prevent_thread_lock=True)
print(flush=True)
"""
KOREAN = "오늘은날씨가좋아서친구와함께공원에갔어요"

http = httpx.Client(timeout=120, limits=httpx.Limits(max_connections=None))
endpoints: dict[str, int] = {}


def call(name: str, *data: Any) -> str:
    """As Gradio's clients do it: join the queue, and read the event stream to its end."""
    session = {"session_hash": secrets.token_hex(8)}
    job = {"data": data, "fn_index": endpoints[name], **session}
    http.post(f"{URL}/gradio_api/queue/join", json=job).raise_for_status()
    events = http.get(f"{URL}/gradio_api/queue/data", params=session).text
    [result] = [line for line in events.split("\n") if '"msg":"process_completed"' in line]
    return str(json.loads(result.removeprefix("data: "))["output"]["data"][0])


def add(rng: random.Random) -> None:
    a, b = (rng.randrange(10 ** rng.choice([3, 3, rng.randint(1, 200)])) for _ in range(2))
    assert call("add", f"{a}+{b}", None) == str(a + b)


def space(rng: random.Random) -> None:
    text = f"{rng.randrange(10**9)}번" + (KOREAN * 20)[: rng.randint(1, 400)]
    assert call("space", text, False, "").replace(" ", "") == text


def generate(prompt: str, length: int, seed: int, model: str | None = None) -> str:
    return call("generate", prompt, length, 0.8, 0, 1, seed, 1, model)


@contextmanager
def started_server(checkout: Path = Path()) -> Iterator[tuple[psutil.Process, float]]:
    """Yields the server and the seconds from its start to its first answer."""
    start = time.perf_counter()
    command = [sys.executable, "app.py", "--port", str(PORT)]
    with subprocess.Popen(
        command, cwd=checkout, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL
    ) as server:
        try:
            assert server.stderr and any(b"running" in line for line in server.stderr)
            listed = http.get(f"{URL}/config").json()["dependencies"]
            endpoints.update(
                {d["api_name"]: d["id"] for d in listed if d["api_visibility"] == "public"}
            )
            assert call("add", "123+456", None) == "579"
            yield psutil.Process(server.pid), time.perf_counter() - start
        finally:
            server.terminate()


def visit(jobs: list[Callable[[random.Random], None]], seconds: float, seed: int) -> list[float]:
    """Ask without a pause until the time is up. A wrong or crossed answer raises."""
    rng, end, times = random.Random(seed), time.monotonic() + seconds, []
    while time.monotonic() < end:
        times.append(best_seconds(lambda: rng.choice(jobs)(rng), 1))
    return times


def classroom(pool: ThreadPoolExecutor) -> float:
    """Returns the p95."""
    alone = [generate(f"VISITOR {seed}:", 200, seed) for seed in range(30)]

    def write(rng: random.Random) -> None:
        seed = rng.randrange(30)
        assert generate(f"VISITOR {seed}:", 200, seed) == alone[seed]

    visits = pool.map(lambda seed: visit([add, space, write], 20, seed), range(30))
    times = list(itertools.chain(*visits))
    print(f"30 visitors for 20 s: {len(times):,} requests, none failed or crossed; ", end="")
    median, p95 = np.percentile(times, [50, 95])
    print(f"median {median:.2f} s, p95 {p95:.2f} s")
    return p95


def classroom_against(checkout: Path) -> None:
    """The two servers take turns, since a machine's speed drifts."""
    for _ in range(3):
        p95s = []
        for folder in (checkout, Path()):
            with started_server(folder) as (server, _), ThreadPoolExecutor(30) as pool:
                p95s.append(classroom(pool))
                print(f"  {megabytes(server):,.0f} MB")
        print(f"This p95 is {p95s[1] / p95s[0]:.2f} × that of {checkout}")


def megabytes(server: psutil.Process) -> float:
    return sum(process.memory_info().rss for process in [server, *server.children()]) / 1e6


def beside_long_generations(pool: ThreadPoolExecutor) -> None:
    enough = threading.Event()

    def keep_writing(seed: int) -> None:
        while not enough.is_set():
            generate("ROMEO:", MAX_GENERATED, seed)

    writers = pool.map(keep_writing, range(5))
    p95s = [np.percentile(visit([job], 3, 0), 95) for job in (add, space)]
    enough.set()
    list(writers)
    print("Beside 5 long generations: p95 {:.3f} s to add, {:.3f} s to space".format(*p95s))


def replies(job: str, request: str) -> Iterator[dict[str, Any]]:
    """The changes in each, asked for as the page does."""
    address = f"{URL}/gradio_api/call/page_{job}"
    event = http.post(address, json={"data": [request]}).json()["event_id"]
    with http.stream("GET", f"{address}/{event}") as reply:
        for line in reply.iter_lines():
            if line.startswith("data:") and (sent := json.loads(line.removeprefix("data:"))[0]):
                yield json.loads(sent)["changes"]


def first_reply(job: str, request: str) -> None:
    """A view that streams counts until its first picture."""
    next(replies(job, request))


def views() -> None:
    """Each view that opens by itself, on the page's own example."""
    for tab in Page(Models({})).tabs:
        values = {control.name: control.value for control, _ in controls_in(tab.parts)}
        for action in (action for action in tab.actions if action.at_start):
            name = f"{tab.name}.{action.handler.__name__}"
            request = json.dumps(
                {"action": name, "values": values, "event": "start", "visitor": "a"}
            )
            first, again = (
                1000 * best_seconds(partial(first_reply, action.job, request), n) for n in (1, 3)
            )
            print(f"{name}: {again:.0f} ms ({first:.0f} ms for the server's first visitor)")


def drawing() -> None:
    """The drawing of each network, with a large layer open: a usual input, and the longest."""
    tabs = {tab.name: controls_in(tab.parts) for tab in Page(Models({})).tabs}
    usual = {name: {it.name: it.value for it, _ in controls} for name, controls in tabs.items()}

    def request(action: str, **values: Any) -> str:
        values = usual[action.partition(".")[0]] | values
        return json.dumps({"action": action, "values": values, "visitor": "a"})

    def milliseconds(action: str, **values: Any) -> str:
        seconds = best_seconds(partial(first_reply, "quick", request(action, **values)), 5)
        return f"{1000 * seconds:.0f} ms"

    for model, opened, digits in [
        ("addition", "decoder_0", 3),
        ("addition-attention", "forwards", 100),
        ("addition-long", "hidden_0", MAX_DIGITS),
    ]:
        draw = partial(milliseconds, "addition.draw_sum", model=model, opened=opened)
        longest = "+".join(["7" * digits] * 2)
        print(f"Drawing {model}: {draw()}, and {draw(question=longest)} for {digits:,} digits")
    for model in BUNDLED_BY_TASK["text"]:
        opened = "attention_1" if "transformer" in model else "lstm_1"
        draw = partial(milliseconds, "text.draw_prompt", model=model, opened=opened)
        longest = ("to be or not " * MAX_PROMPT)[:MAX_PROMPT]
        print(f"Drawing {model}: {draw()}, and {draw(prompt=longest)} for the longest prompt")
    example = usual["spacing"]["text"]
    for text in (example, example * (MAX_TEXT // len(example))):
        *_, last = replies("space", request("spacing.proofread", text=text))
        ticket, middle = last["ticket"]["value"], {"at": [len(text) // 2]}
        drawn = milliseconds(
            "spacing.draw_spacing", ticket=ticket, followed=middle, opened="lstm_0"
        )
        print(f"Drawing spacing: {drawn} for {len(text):,} characters")


def memory(pool: ThreadPoolExecutor, server: psutil.Process) -> None:
    def request(n: int) -> None:
        rng = random.Random(n)
        if n % 5:
            rng.choice([add, space])(rng)
        else:
            generate("thus " * rng.randint(0, 20), 3, n, rng.choice(BUNDLED_BY_TASK["text"]))

    for name in BUNDLED_BY_TASK["addition"]:
        call("add", "1+1", name)
    sizes = []
    for start in range(0, 3_000, 1_000):
        list(pool.map(request, range(start, start + 1_000)))
        sizes.append(f"{megabytes(server):,.0f}")
    print(f"MB with every model loaded, after each 1,000 of 3,000 requests: {', '.join(sizes)}")


def bare_launch_seconds() -> float:
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", BARE], stdout=subprocess.PIPE) as bare:
        assert bare.stdout and bare.stdout.readline()
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="another checkout: compare only the classroom")
    parser.add_argument("--drawing", action="store_true", help='time only "How it works"')
    options = parser.parse_args()
    if options.against:
        classroom_against(options.against)
        return
    if options.drawing:  # by itself, as its long text would count in the memory below
        with started_server():
            drawing()
        return
    bare, starts = [], []
    for _ in range(3):
        bare.append(bare_launch_seconds())
        with started_server() as (_, seconds):
            starts.append(seconds)
    ratio = min(starts) / min(bare)
    print(f"First answer after {min(starts):.1f} s: {ratio:.2f} × an empty Gradio page's launch")
    with started_server() as (server, _), ThreadPoolExecutor(30) as pool:
        views()
        classroom(pool)
        print(f"{megabytes(server):,.0f} MB after them")
        beside_long_generations(pool)
        memory(pool, server)


if __name__ == "__main__":
    main()
