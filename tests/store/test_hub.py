"""The real huggingface_hub client, against a stand-in for the Hub."""

import hashlib
import shutil
import subprocess

import pytest
import yaml

from seqdemo.store.find import PRETRAINED
from seqdemo.store.folder import FILES_TO_LOAD, MODEL_FILES
from seqdemo.store.package import PACKAGE, package_files, tracked_by_git, tutorial_files
from tests.helpers import ROOT, assert_refused, python, run
from tests.hub_stand_in import TOKEN, xet_pointer


def files_of(name):
    return {file.name: file.read_bytes() for file in (PRETRAINED / name).iterdir()}


def seqdemo(hub, *arguments, cwd=ROOT, stdin=b"", **env):
    done = run("seqdemo", *arguments, env=hub.env | env, cwd=cwd, stdin=stdin)
    assert TOKEN not in done.stdout + done.stderr
    return done


def fetch(hub, name, **env):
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


def test_push_refuses_a_model_that_would_not_run(hub, tmp_path):
    model = shutil.copytree(PRETRAINED / "shakespeare-char", tmp_path / "model")
    (model / "vocabulary.json").unlink()
    assert_refused(seqdemo(hub, "push", model, "ada/m"), "vocabulary.json is missing")
    assert not hub.repos


def test_a_card_that_was_edited_on_the_hub_is_kept(hub):
    repo = hub.add("ada/m", {"README.md": b"---\nlicense: mit\n---\n"})  # as the Hub's form makes
    for model in ("addition", "addition-long"):
        seqdemo(hub, "push", model, "ada/m")
        assert repo.files == files_of(model)
    edited = repo.files["README.md"] + b"For my class.\n"
    repo.commit(repo.files | {"README.md": edited})
    assert "README.edited-1.md" in seqdemo(hub, "push", "addition", "ada/m").stderr
    assert repo.files == files_of("addition") | {"README.edited-1.md": edited}


def test_what_the_user_takes_out_of_a_card_leaves_the_repo(hub, model_copy):
    for text in ("My phone number.", "Nothing private."):
        (model_copy / "README.md").write_text(f"---\nlicense: mit\n---\n{text}")
        assert seqdemo(hub, "push", model_copy, "ada/m").returncode == 0
    assert not any(b"phone" in file for file in hub.repos["model", "ada/m"].files.values())


def test_a_refusal_gives_the_hubs_own_reason(hub, model_copy):
    card = model_copy / "README.md"
    card.write_bytes(card.read_bytes().replace(b"license: mit", b"license: mine"))
    train = ["train", "addition", "--out", model_copy / "new", "--license", "mine", "--push"]
    for command in (["push", model_copy], train):
        done = seqdemo(hub, *command, "ada/m")
        assert_refused(done, '"license" must be one of [mit')
        assert "later" not in done.stderr
    assert not (model_copy / "new.run").exists()  # it never began to train

    hub.full = True
    done = seqdemo(hub, "push", "addition", "ada/m")
    assert_refused(done, "HTTP 402. It says: Storage limit reached.")
    assert "Space" not in done.stderr


def test_a_stalled_network_holds_nothing_up(hub):
    hub.add("ada/m", files_of("addition"))
    fetch(hub, "ada/m")
    hub.stalled = True
    assert fetch(hub, "ada/m", HF_HUB_ETAG_TIMEOUT="1").stdout == "seq2seq\n"
    assert_refused(fetch(hub, "ada/other", HF_HUB_ETAG_TIMEOUT="1"), "can't be reached")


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
    shutil.copy(ROOT / "pyproject.toml", checkout)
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


def test_with_xet_a_space_gets_all_its_files_in_one_commit(hub):
    space = hub.add("ada/demo", {"seqdemo/gone.py": b"old", "notes.md": b"mine"}, "space")
    done = seqdemo(hub, "deploy", "ada/demo", HF_HUB_DISABLE_XET="0")
    assert (done.returncode, done.stderr) == (0, "")
    assert len(space.commits) == 2  # the one that was there, and ours
    assert set(space.files) == {
        *package_files(),
        *tutorial_files(),
        "README.md",
        "app.py",
        "requirements.txt",
        "notes.md",
    }

    assert set(hub.xet_uploads) == {"xorbs", "shards"}
    assert not hub.large_files
    weights = files_of("spacing")["weights.safetensors"]
    pointer = xet_pointer(hashlib.sha256(weights).hexdigest(), len(weights))
    assert space.files["seqdemo/pretrained/spacing/weights.safetensors"] == pointer


def test_a_clone_publishes_only_what_git_tracks(hub, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "seqdemo", ignore=shutil.ignore_patterns("*.safetensors"))
    subprocess.run("git init -q && git add .", shell=True, cwd=tmp_path, check=True)
    (tmp_path / "seqdemo/web/server/secrets.py").write_text("secret")
    done = seqdemo(hub, "deploy", "ada/demo", "--dry-run", cwd=tmp_path)
    assert "seqdemo/web/server/launch.py" in done.stdout
    assert "secrets.py" not in done.stdout
    assert "web/server/secrets.py" in done.stderr


def test_a_space_installs_tensorflow_only_for_its_train_tab(hub):
    def deploy(*options):
        assert seqdemo(hub, "deploy", "ada/demo", *options).stderr == ""
        needs = hub.repos["space", "ada/demo"].files["requirements.txt"]
        assert b"gradio" in needs
        return b"tensorflow-cpu" in needs

    assert not deploy()
    assert deploy("--train-tab", "on")
    assert hub.repos["space", "ada/demo"].variables == {"SEQDEMO_TRAIN_TAB": "on"}
    assert deploy()
    assert not deploy("--train-tab", "off")


@pytest.mark.parametrize("options", [[], ["--dry-run"]])
def test_deploy_refuses_a_model_that_is_only_in_our_cache(hub, options):
    hub.add("ada/m", files_of("addition"))
    fetch(hub, "ada/m")
    hub.repos.clear()
    done = seqdemo(hub, "deploy", "ada/demo", "--addition-model", "ada/m", *options)
    assert_refused(done, "no such repo")
    assert not hub.repos


@pytest.mark.parametrize(
    ("options", "cause"), [([], "paid plan"), (["--text-model", "seqdemo/cli"], "seqdemo push")]
)
def test_deploy_explains_a_refusal(hub, options, cause):
    hub.paid = False
    assert_refused(seqdemo(hub, "deploy", "ada/demo", *options), cause)
