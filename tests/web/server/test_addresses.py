"""Only the addresses that the page and the API need are open."""

import sys

import httpx
import pytest

from tests.helpers import serving

PREFIX = "/gradio"  # a reverse proxy's; Gradio's own addresses begin with the same letters


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("addresses")
    env = {"GRADIO_ROOT_PATH": PREFIX, "GRADIO_TEMP_DIR": str(folder / "files")}
    with serving([sys.executable, "app.py"], folder / "log", env) as process:
        process.files = folder / "files"
        yield process


@pytest.fixture(params=["", PREFIX])
def url(server, request):
    return server.url + request.param


@pytest.mark.parametrize(
    "address",
    [
        "/gradio_api/process_recording",
        "/gradio_api/process_recording/",
        "/gradio_api/upload",
        "/gradio_api/component_server",
        "/gradio_api/vibe-code",
        "/login",
    ],
)
def test_no_address_takes_a_file(server, url, address):
    assert httpx.post(url + address, files={"video": b"a"}).status_code == 403
    assert not any(path.is_file() for path in server.files.rglob("*"))


def test_no_address_hands_out_fetches_or_stores_one(server, url):
    server.files.mkdir(exist_ok=True)
    file = server.files / "note.txt"
    file.write_text("mine")
    for address in (f"file={file}", f"file/{file}", f"file={url}", f"proxy={url}", "deep_link"):
        assert httpx.get(f"{url}/gradio_api/{address}").status_code == 403
    file.unlink()


@pytest.mark.parametrize(
    "address",
    ["/", "/config", "/theme.css", "/gradio_api/info", "/gradio_api/openapi.json"],
)
def test_the_page_and_the_description_of_its_api_stay_open(url, address):
    assert httpx.get(url + address).status_code == 200
