import json
from pathlib import Path

import pytest
import yaml

from seqdemo import Adder, ModelError, Spacer
from seqdemo.store.find import BUNDLED, PRETRAINED, open_model
from seqdemo.store.history import History
from seqdemo.store.save import save_model


def edit_config(folder, **changes):
    config = json.loads((folder / "config.json").read_text())
    config["settings"] |= changes.pop("settings", {})
    (folder / "config.json").write_text(json.dumps(config | changes))


def truncate(file):
    file.write_bytes(file.read_bytes()[:-20])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda f: (f / "config.json").unlink(), "config.json is missing"),
        (lambda f: (f / "weights.safetensors").unlink(), "weights.safetensors is missing"),
        (lambda f: truncate(f / "config.json"), "config.json is truncated"),
        (lambda f: truncate(f / "weights.safetensors"), "weights.safetensors is truncated"),
        (lambda f: (f / "config.json").write_text("[]"), "not a seqdemo model"),
        (lambda f: edit_config(f, format_version=2), "Upgrade seqdemo"),
        (lambda f: edit_config(f, task="text"), "for 'text', not for 'addition'"),
        (lambda f: edit_config(f, settings={"units": 10**12}), "units: Input should be less"),
        (lambda f: edit_config(f, settings={"units": 65}), "does not fit"),
    ],
)
def test_each_damage_has_its_message(model_copy, damage, cause):
    damage(model_copy)
    with pytest.raises(ModelError, match=cause):
        Adder.load(model_copy)


@pytest.mark.parametrize("name", ["spaceing", "", "./a/b", Path("spacing")])
def test_nothing_falls_back_to_another_model(name):
    with pytest.raises(ModelError, match="There is no model"):
        Spacer.load(name)


@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_cards_have_the_hubs_metadata(name):
    open_model(name).check_whole()
    metadata = yaml.safe_load(
        (PRETRAINED / name / "README.md").read_text("utf-8").split("---\n")[1]
    )
    assert metadata["library_name"] == "keras"
    assert metadata["license"] == ("cc-by-sa-4.0" if name == "spacing" else "mit")
    assert metadata["model-index"][0]["results"]


def test_bundled_models_stay_small():
    def size(folder):
        return sum(file.stat().st_size for file in folder.rglob("*"))

    assert size(PRETRAINED / "spacing") < 25e6
    assert size(PRETRAINED) < 50e6


class TestSave:
    @pytest.fixture
    def save(self, adder):
        network = adder.solvers[0].network
        model = {"task": "addition", "settings": network.settings, "network": network}
        return lambda out, **options: save_model(out, **model, history=History(), **options)

    def test_overwrites_only_when_asked_and_keeps_the_users_files(self, save, model_copy):
        (model_copy / "notes.txt").write_text("mine")
        with pytest.raises(ModelError, match="--overwrite"):
            save(model_copy)
        save(model_copy, overwrite=True)
        assert Adder.load(model_copy).max_digits == 3
        assert (model_copy / "notes.txt").read_text() == "mine"

    def test_never_replaces_a_folder_that_is_not_a_model(self, save, tmp_path):
        (tmp_path / "README.md").write_text("mine")
        with pytest.raises(ModelError, match="is not a model"):
            save(tmp_path, overwrite=True)

    def test_a_failure_leaves_the_old_model_whole(self, save, model_copy):
        with pytest.raises(TypeError):
            save(model_copy, overwrite=True, vocabulary=object())
        assert Adder.load(model_copy).add("1000+1").text == "1001"
        assert list(model_copy.parent.iterdir()) == [model_copy]
