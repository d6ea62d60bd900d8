"""A wrong reply is refused, and never cached."""

import pytest

from seqdemo import SeqdemoError
from seqdemo.training import downloads
from tests.helpers import assert_refused, gutenberg_book, wikipedia_shard
from tests.training.forking import python

BOOK = f"/{downloads.COMPLETE_WORKS}"


@pytest.mark.parametrize("wrong", [b"<html>Log in to this Wi-Fi</html>", gutenberg_book()[:-200]])
def test_shakespeare(hub, tmp_path, monkeypatch, wrong):
    monkeypatch.setenv("GUTENBERG_MIRROR", hub.url)
    monkeypatch.setenv("SEQDEMO_CACHE", str(tmp_path / "cache"))
    hub.pages[BOOK] = wrong
    with pytest.raises(SeqdemoError, match="not the whole book"):
        downloads.shakespeare()
    assert not any((tmp_path / "cache").iterdir())
    hub.pages[BOOK] = gutenberg_book()
    downloads.shakespeare().write_bytes(wrong)
    assert downloads.shakespeare().read_bytes() == gutenberg_book()


def test_wikipedia(hub, tmp_path):
    def download(shard):
        repo = hub.add(downloads.WIKIPEDIA, {}, "dataset")
        repo.commit({downloads.WIKIPEDIA_PART: shard}, downloads.WIKIPEDIA_REVISION)
        repo.commit({downloads.WIKIPEDIA_PART: wikipedia_shard(["나중에 바뀐 글입니다."])})
        code = (
            "from seqdemo.terminal import run_command; from seqdemo.training import downloads;"
            "run_command(lambda: print(downloads.korean_wikipedia().read_text('utf-8')))"
        )
        env = {"SEQDEMO_CACHE": str(tmp_path / "cache"), "HF_HUB_DISABLE_PROGRESS_BARS": "1"}
        done = python("-c", code, env=hub.env | env)
        done.stderr = done.stderr.partition("\n")[2]  # after "Downloading …"
        return done

    for wrong in (b"<html>Log in</html>", wikipedia_shard(["No Korean here."])):
        assert_refused(download(wrong), "not Korean articles")
    assert download(wikipedia_shard(["제목\n처음 글입니다."])).stdout == "처음 글입니다.\n\n"
