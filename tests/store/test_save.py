import errno
import os
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import ModelCard

from seqdemo import ModelError, SeqdemoError
from seqdemo.store.card import is_edited
from seqdemo.store.find import open_model
from seqdemo.store.folder import Settings
from seqdemo.store.history import Figure, History
from seqdemo.store.save import save_model, write_history


def save(out, value=1.0, history=None, **options):
    weights = {"only": [np.full(3, value)]}
    history = history or History(summary=f"Its weights are {value}.")
    save_model(out, task="t", settings=Settings(), weights=weights, history=history, **options)


def saved_value(out):
    return open_model(out).weights({"only": [(3,)]})["only"][0][0]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def model(tmp_path):
    save(tmp_path / "model", vocabulary=["a"], plot=b"png")
    return tmp_path / "model"


def test_overwrites_only_when_asked_and_keeps_the_users_files(model):
    (model / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="--overwrite"):
        save(model, 2)
    save(model, 2, overwrite=True)
    assert saved_value(model) == 2
    assert contents(model).keys() == {
        *("config.json", "weights.safetensors", "history.json", "README.md", "notes.txt")
    }


def test_never_replaces_a_folder_that_is_not_a_model(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    for out in (tmp_path, tmp_path / "README.md"):
        with pytest.raises(ModelError, match="is not a model"):
            save(out, overwrite=True)


def test_the_folder_itself_stays_as_a_shell_or_a_mount_needs(tmp_path, monkeypatch):
    (tmp_path / "lost+found").mkdir()
    monkeypatch.chdir(tmp_path)
    for value in (1, 2):
        save(Path(), value, overwrite=True)
        assert saved_value(Path()) == value
    assert Path.cwd().samefile(tmp_path)
    assert f"# {tmp_path.name}\n" in (tmp_path / "README.md").read_text()


def test_a_full_disk_leaves_the_old_model_whole(model, monkeypatch):
    def write_until_full(path, content, write=Path.write_bytes):
        if path.name == "README.md":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        write(path, content)

    before, folder = contents(model), open_model(model)
    monkeypatch.setattr(Path, "write_bytes", write_until_full)
    with pytest.raises(SeqdemoError, match=r"Can't write to .*model: No space left"):
        save(model, 2, overwrite=True)
    with pytest.raises(SeqdemoError, match="No space left"):
        write_history(model, folder.config, History())
    assert contents(model) == before


def test_a_save_that_is_cut_off_leaves_no_mixed_model_and_can_be_repeated(model, monkeypatch):
    def stop_halfway(path, target, replace=Path.replace):
        if path.name == "history.json":
            raise KeyboardInterrupt
        replace(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", stop_halfway)
        save(model, 2, overwrite=True)
    with pytest.raises(ModelError, match="not a whole model"):
        open_model(model)
    save(model, 3)
    assert saved_value(model) == 3


def test_edits_to_a_card_are_never_erased(model):
    card, config = model / "README.md", open_model(model).config
    write_history(model, config, History(summary="Measured again."))
    assert "Measured again." in card.read_text()
    for number, edit in enumerate([b"For my class.\n", "수업용".encode("cp949")], 1):
        edited = card.read_bytes().replace(b"## Limits", edit + b"## Limits")
        card.write_bytes(edited)
        write_history(model, config, History(summary="Once more."))
        assert (card.read_bytes(), open_model(model).history().summary) == (edited, "Once more.")
        save(model, 2, overwrite=True)
        assert (model / f"README.edited-{number}.md").read_bytes() == edited
        assert "Its weights are 2." in card.read_text()


def test_any_edit_shows_but_line_ends_do_not(model):
    card = (model / "README.md").read_bytes()
    assert not is_edited(card)
    assert not is_edited(card.replace(b"\n", b"\r\n"))
    assert all(is_edited(card[:i] + b"x" + card[i:]) for i in range(len(card) + 1))


@pytest.mark.parametrize(
    "text", ["no", "1.5", "a: b, [c] #d", "x\n---\ny", '뉴스 "글" 😀', "a\u2028b"]
)
def test_the_front_matter_holds_any_text_and_number(text, tmp_path):
    figures = [Figure(name=text, value=value, data=text) for value in (1e-14, 3, 1e38)]
    save(tmp_path, history=History(figures=figures, license=text, language="ko"))
    data = ModelCard.load(tmp_path / "README.md").data
    assert (data.license, data.language) == (text, "ko")
    read = [(it.metric_name, it.metric_value, it.dataset_name) for it in data.eval_results]
    assert read == [(text, figure.value, text) for figure in figures]


def test_the_bundled_spacers_card_names_its_language():
    card = open_model("spacing").path / "README.md"
    assert ModelCard.load(card).data.language == "ko"
    assert not is_edited(card.read_bytes())


def test_the_hub_reads_each_figure_with_its_own_data(tmp_path):
    figures = [Figure(name="F1", value=0.5, data="news"), Figure(name="F1", value=0.7, data="chat")]
    save(tmp_path, history=History(figures=figures, license="mit"))
    data = ModelCard.load(tmp_path / "README.md").data
    results = {result.dataset_name: result.metric_value for result in data.eval_results}
    assert (results, data.license) == ({"news": 0.5, "chat": 0.7}, "mit")
