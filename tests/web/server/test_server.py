import shutil
import signal
import sys

import httpx
import psutil
import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError

from seqdemo.store.find import PRETRAINED
from seqdemo.web import limits
from seqdemo.web.server.launch import training_allowed
from tests.helpers import assert_serves_all_tasks, has_ended, serving, wait_until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    own = shutil.copytree(PRETRAINED / "addition-long", folder / "my-adder")
    command = [sys.executable, "app.py", "--text-model", "shakespeare-char,shakespeare-word"]
    with serving(command, folder / "log", {"SEQDEMO_ADDITION_MODEL": str(own)}) as process:
        process.folder = folder
        yield process


@pytest.fixture(scope="module")
def client(server):
    return Client(server.url, verbose=False, analytics_enabled=False)


def test_serves_three_endpoints_on_loopback(server, client):
    assert_serves_all_tasks(server.url)
    assert set(client.view_api(return_format="dict")["named_endpoints"]) == {
        *["/add", "/generate", "/space"]
    }
    sockets = psutil.Process(server.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}


def test_the_api_gives_what_python_gives(client, word_writer):
    text = client.predict("thus", length=30, seed=3, model="shakespeare-word", api_name="/generate")
    assert text == word_writer.generate("thus", length=30, seed=3).text


def test_a_house_style_leaves_a_kind_of_gap_alone(client):
    typed = "저는 대학생 입니다."
    assert client.predict(typed, api_name="/space") == "저는 대학생입니다."
    assert client.predict(typed, ignore=["particle"], api_name="/space") == typed
    assert client.predict(typed, min_confidence=1, api_name="/space") == typed
    scanned = "저 는   대학생 입니다."
    assert client.predict(scanned, reset_spaces=True, api_name="/space") == "저는 대학생입니다."


def test_the_owners_paths_stay_private(server, client):
    assert client.predict("1000+1", "my-adder", api_name="/add") == "1001"
    assert str(server.folder) not in httpx.get(f"{server.url}/config").text


@pytest.mark.parametrize(
    ("endpoint", "arguments", "cause"),
    [
        ("/add", [None], "Text is needed"),
        ("/add", [7], "Text is needed"),
        ("/add", ["secret+1"], "not part of a sum"),
        ("/add", ["1+1", "addition"], "Choose one of"),
        ("/add", ["1+1", "seqdemo/pretrained/addition"], "Choose one of"),
        ("/add", ["1+1", ["my-adder"]], "Choose one of"),
        ("/generate", ["secret", -1], "length"),
        ("/generate", ["secret", limits.MAX_GENERATED + 1], "length"),
        ("/generate", ["secret", 5, "hot"], "temperature"),
        ("/generate", ["secret", 5, None], "temperature"),
        ("/generate", ["a" * (limits.MAX_PROMPT + 1)], "too long"),
        ("/space", ["가" * (limits.MAX_TEXT + 1)], "too long"),
        ("/space", ["secret", "yes"], "keep_spaces"),
        ("/space", ["secret", True, "", 0.5, None, None, None, True], "not both"),
        ("/space", ["secret", False, "", 2], "threshold"),
        ("/space", ["secret", False, "", 0.5, None, ["commas"]], "no kind 'commas'"),
    ],
)
def test_bad_arguments_get_a_message_and_are_not_logged(server, client, endpoint, arguments, cause):
    with pytest.raises(AppError, match=cause):
        client.predict(*arguments, api_name=endpoint)
    assert len(server.log.read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("endpoint", "data", "reply"),
    [
        ("generate", '["a", 5, NaN, 0, 1, 1, 1, null]', "temperature must be"),
        ("space", '["\\ud83d", false, "", 0.5, null]', "broken character"),
        ("add", "[]", "Text is needed"),
        ("add", '["1+2"]', '["3"]'),
    ],
)
def test_plain_http_with_odd_or_missing_arguments(server, endpoint, data, reply):
    url = f"{server.url}/gradio_api/call/{endpoint}"
    sent = httpx.post(
        url, content=f'{{"data": {data}}}', headers={"Content-Type": "application/json"}
    )
    assert reply in httpx.get(f"{url}/{sent.json()['event_id']}", timeout=60).text
    assert "Traceback" not in server.log.read_text()


def test_nothing_can_be_uploaded_to_the_disk(server):
    assert httpx.post(f"{server.url}/gradio_api/upload", files={"files": b"a"}).status_code == 403


def test_the_server_keeps_no_copy_of_a_request(server):
    def ask():
        url = f"{server.url}/gradio_api/call/page_quick"
        event = httpx.post(url, json={"data": ["x" * 5_000_000]}, timeout=60).json()["event_id"]
        assert "Reload the page" in httpx.get(f"{url}/{event}", timeout=60).text
        return psutil.Process(server.pid).memory_info().rss

    sizes = [ask() for _ in range(30)]
    assert sizes[-1] - sizes[4] < 60e6  # kept, they would take 125 MB


def test_a_request_has_a_size_limit(server):
    content = b" " * (limits.MAX_REQUEST_BYTES + 1)
    assert httpx.post(f"{server.url}/gradio_api/call/add", content=content).status_code == 413


def test_the_server_never_loads_tensorflow(server):
    assert_serves_all_tasks(server.url)
    libraries = [library.path for library in psutil.Process(server.pid).memory_maps()]
    assert any("numpy" in path for path in libraries)
    assert not any("tensorflow" in path for path in libraries)


def test_a_closed_terminal_stops_the_server_in_good_order(tmp_path):
    # A test run under nohup would hand down a SIGHUP that is ignored.
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    try:
        with serving([sys.executable, "app.py"], tmp_path / "log") as process:
            process.send_signal(signal.SIGHUP)
            assert process.wait(60) == 0
    finally:
        signal.signal(signal.SIGHUP, before)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_the_writing_process_ends_quietly_with_the_server(tmp_path, how):
    with serving([sys.executable, "app.py"], tmp_path / "log") as process:
        assert_serves_all_tasks(process.url)
        [scribe] = psutil.Process(process.pid).children()
        process.send_signal(how)
        wait_until(lambda: has_ended(scribe))
    assert len(process.log.read_text().splitlines()) == 1


@pytest.mark.parametrize(
    ("setting", "host", "space", "allowed"),
    [
        ("auto", "127.0.0.1", "", True),
        ("auto", "localhost", "", True),
        ("auto", "[::1]", "", True),
        ("auto", "0.0.0.0", "", False),
        ("auto", "classroom", "", False),
        ("auto", "127.0.0.1", "ada/demo", False),
        ("on", "0.0.0.0", "ada/demo", True),
        ("off", "127.0.0.1", "", False),
    ],
)
def test_who_gets_the_train_tab(monkeypatch, setting, host, space, allowed):
    monkeypatch.setenv("SPACE_ID", space)
    assert training_allowed(setting, host) is allowed
