import json
from pathlib import Path

import pytest
from huggingface_hub import ModelCard

from seqdemo import Adder, ModelError, Spacer
from seqdemo.store.find import BUNDLED, PRETRAINED, open_model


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
        (lambda f: edit_config(f, settings={"units": 10**12}), "bad value .*units"),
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
    metadata = ModelCard.load(PRETRAINED / name / "README.md").data
    assert metadata.library_name == "seqdemo"
    assert metadata.license == ("cc-by-sa-4.0" if name in ("spacing", "gap-judge") else "mit")
    assert metadata.eval_results


def test_bundled_models_stay_small():
    def size(folder):
        return sum(file.stat().st_size for file in folder.rglob("*"))

    assert size(PRETRAINED / "spacing") < 25e6
    assert size(PRETRAINED) < 50e6
