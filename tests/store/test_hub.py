"""The real huggingface_hub client, against a stand-in for the Hub."""

import shutil

import pytest
import yaml

from seqdemo.store.find import PRETRAINED
from seqdemo.store.folder import FILES_TO_LOAD, MODEL_FILES
from seqdemo.store.package import PACKAGE, package_files, tracked_by_git
from tests.helpers import ROOT, assert_refused, python, run
from tests.hub_stand_in import TOKEN


def files_of(name):
    return {file.name: file.read_bytes() for file in (PRETRAINED / name).iterdir()}


def seqdemo(hub, *arguments, cwd=ROOT, stdin=b"", **env):
    done = run("seqdemo", *arguments, env=hub.env | env, cwd=cwd, stdin=stdin)
    assert TOKEN not in done.stdout + done.stderr
    return done


def fetch(hub, name, **env):
    """Finding a model needs no TensorFlow, so this is quicker than a command."""
    code = (
        "from seqdemo.store.find import open_model; from seqdemo.terminal import run_command;"
        f"run_command(lambda: print(open_model({name!r}, 'addition').config.settings['kind']))"
    )
    return python("-c", code, env=hub.env | env)


def test_push_then_load_gives_the_same_output_and_works_offline(hub, spacer, tmp_path):
    assert seqdemo(hub, "push", "spacing", "ada/spacer").stdout == f"{hub.url}/ada/spacer\n"
    repo = hub.repos["model", "ada/spacer"]
    assert repo.files == files_of("spacing")
    assert len(repo.commits) == 2  # the empty repo, and ours
    assert max(map(len, hub.large_files.values())) > 10_000_000

    text = "오늘은날씨가맑아서공원에갔어요"
    online = seqdemo(hub, "space", "--model", "ada/spacer", stdin=text.encode())
    assert (online.stdout, online.stderr) == (spacer.space(text).text, "")
    assert sorted(hub.downloads) == sorted(FILES_TO_LOAD)
    hub.stop()
    assert (
        seqdemo(hub, "space", "--model", "ada/spacer", stdin=text.encode()).stdout == online.stdout
    )
    stored = (file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert not any(TOKEN.encode() in content for content in stored)


def test_push_takes_only_the_models_files(hub, model_copy):
    (model_copy / "diary.txt").write_text("secret")
    hub.add("ada/m", {"vocabulary.json": b"of an older model", "notes.md": b"mine"})
    assert seqdemo(hub, "push", model_copy, "ada/m").returncode == 0
    expected = set(MODEL_FILES) - {"vocabulary.json"} | {"notes.md"}
    assert set(hub.repos["model", "ada/m"].files) == expected


def test_private_means_private(hub):
    seqdemo(hub, "push", "addition-long", "ada/new", "--private")
    assert hub.repos["model", "ada/new"].private
    public = hub.add("ada/old", {})
    assert_refused(seqdemo(hub, "push", "addition-long", "ada/old", "--private"), "is public")
    assert not public.files


def test_a_failed_push_says_why_and_how_to_retry(hub):
    push = ["push", "addition-long"]
    assert_refused(seqdemo(hub, *push, "ada/m", HF_TOKEN=""), "needs a token")
    assert_refused(seqdemo(hub, *push, "ada/m", HF_TOKEN="hf_stale"), "rejects your token")
    assert_refused(seqdemo(hub, *push, "bob/m"), "no access")
    assert_refused(seqdemo(hub, *push, "no-owner"), "owner/name")
    hub.stop()
    done = seqdemo(hub, *push, "ada/m", "--private")
    assert_refused(done, "can't be reached")
    assert done.stderr.endswith("To retry: seqdemo push addition-long ada/m --private\n")


def test_a_revision_is_honoured(hub):
    repo = hub.add("ada/m", files_of("addition"))
    first = repo.resolve("main")
    repo.commit(files_of("addition-long"))
    assert fetch(hub, f"ada/m@{first}").stdout == "seq2seq\n"
    assert fetch(hub, "ada/m").stdout == "columns\n"


def test_each_failure_to_load_has_its_message(hub):
    hub.add("ada/private", files_of("addition"), private=True)
    hub.add("bob/gated", files_of("addition"), gated=True)
    hub.add("bob/other", {"config.json": b"{}", "weights.safetensors": b"huge"})
    assert_refused(fetch(hub, "ada/private", HF_TOKEN=""), "you are not logged in")
    assert_refused(fetch(hub, "ada/missing"), "no such repo, or your token")
    assert_refused(fetch(hub, "ada/private@v9"), "no such revision")
    assert_refused(fetch(hub, "bob/gated"), "gated")
    assert_refused(fetch(hub, "bob/other"), "not a seqdemo model")
    assert hub.downloads == ["config.json"]
    assert_refused(fetch(hub, "ada/private", HF_HUB_OFFLINE="1"), "can't be reached")
    hub.stop()
    assert_refused(fetch(hub, "ada/private"), "can't be reached")


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a clone")
def test_the_patterns_cover_every_file_of_the_package():
    assert set(package_files()) == {f"seqdemo/{path}" for path in tracked_by_git()}


def test_deploy_uploads_the_list_and_nothing_else(hub, tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(PACKAGE, checkout / "seqdemo")
    shutil.copy(ROOT / "requirements.txt", checkout)
    for stray in (".env", "seqdemo/secrets.py", "seqdemo/pretrained/spacing/corpus.txt"):
        (checkout / stray).write_text("secret")
    listed = seqdemo(hub, "deploy", "ada/demo", "--dry-run", cwd=checkout, HF_TOKEN="").stdout
    assert not hub.repos

    hub.add("ada/adder", files_of("addition"))
    space = hub.add("ada/demo", {"seqdemo/gone.py": b"old"}, "space")
    done = seqdemo(hub, "deploy", "ada/demo", "--addition-model", "ada/adder", cwd=checkout)
    assert done.stdout == f"{hub.url}/spaces/ada/demo\n"
    assert set(space.files) == set(listed.split())
    assert b"secret" not in space.files.values()
    assert space.variables == {"SEQDEMO_ADDITION_MODEL": "ada/adder"}
    settings = yaml.safe_load(space.files["README.md"].split(b"---\n")[1])
    assert (settings["sdk"], settings["python_version"]) == ("gradio", "3.12")


@pytest.mark.parametrize(
    ("options", "cause"), [([], "paid plan"), (["--text-model", "seqdemo/ui"], "seqdemo push")]
)
def test_deploy_explains_a_refusal(hub, options, cause):
    hub.paid = False
    assert_refused(seqdemo(hub, "deploy", "ada/demo", *options), cause)
