import subprocess
import sys

import pytest

from tests.helpers import ROOT, assert_refused, run

COMMAND = [sys.executable, "-m", "seqdemo"]


def seqdemo(*arguments, **options):
    return run("seqdemo", *arguments, **options)


@pytest.mark.parametrize("command", [[], ["train"], ["train", "text"], ["train", "spacing"]])
def test_help_imports_neither_tensorflow_nor_gradio(command):
    done = seqdemo(*command, "--help", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert done.stdout.startswith(" ".join(["usage: seqdemo", *command]))
    assert "argparse" in done.stderr
    assert not any(name in done.stderr for name in ("tensorflow", "keras", "gradio"))


def test_add_prints_digits_and_nothing_else():
    done = seqdemo("add", "123 + 456 =", "１２＋７", "1,234+5", env={"TF_ENABLE_ONEDNN_OPTS": "1"})
    assert (done.stdout, done.stderr, done.returncode) == ("579\n19\n1239\n", "", 0)


def test_add_keeps_its_lines_matched_past_a_bad_one():
    done = seqdemo("add", stdin="1+1\r\n5-3\r\n\r\n2+2".encode("utf-8-sig"))
    assert (done.stdout, done.returncode) == ("2\n\n\n4\n", 1)
    assert "question 2: The only operator" in done.stderr


def test_add_prints_a_wrong_answer_and_says_so():
    done = seqdemo("add", "--model", "addition-classic", *(f"{n}+877" for n in range(500, 520)))
    wrong = [a for n, a in enumerate(done.stdout.split(), 500) if a != str(n + 877)]
    assert len(wrong) == done.stderr.count("is wrong") > 0


def test_generate_and_score(char_writer, tmp_path):
    done = seqdemo("generate", "ROMEO: ☃", "--length", 30, "--seed", 5)
    assert done.stdout == char_writer.generate("ROMEO: ☃", length=30, seed=5).text + "\n"
    assert "'☃'" in done.stderr
    (tmp_path / "play.txt").write_bytes("ROMEO:\r\nGood night.\r\n".encode("utf-16"))
    loss = float(seqdemo("score", tmp_path / "play.txt").stdout.split()[0])
    assert loss == pytest.approx(char_writer.score("ROMEO:\nGood night.\n").loss, abs=1e-4)


def test_space_reads_files_as_windows_saves_them(tmp_path):
    files = [tmp_path / encoding for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp949")]
    for file in files:
        file.write_bytes("나는학교에간다\r\n\r\n\t나는학교에간다".encode(file.name))
    (tmp_path / "words").write_bytes("학교에간다\r\n".encode("cp949"))
    done = seqdemo(
        "space", *files, "--words", tmp_path / "words", env={"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout == "\n".join(["나는 학교에간다\r\n\r\n\t나는 학교에간다"] * 4)


def test_space_answers_each_line_as_it_comes_and_ends_quietly():
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "space", "--tags"], cwd=ROOT, bufsize=0, **pipes) as process:
        for _ in range(2):
            process.stdin.write("나는학교에간다\n".encode())
            assert process.stdout.readline() == b"0100100\n"
        process.stdout.close()  # as `| head` does
        process.stdin.write("또간다\n".encode())
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_space_never_writes_into_its_input(tmp_path):
    file = tmp_path / "a.txt"
    file.write_bytes("나는간다\n".encode())
    with open(file, "ab") as output:
        done = subprocess.run([*COMMAND, "space", file], stdout=output, stderr=subprocess.PIPE)
    assert b"both input and output" in done.stderr
    assert file.read_bytes() == "나는간다\n".encode()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["add", "-5+3"], "Negative"),
        (["generate", "--temperature", "nan"], "temperature"),
        (["generate", "--top-k", "many"], "--top-k"),
        (["score", "missing.txt"], "missing.txt: No such file"),
        (["space", "--threshold", "2"], "threshold"),
        (["space", "seqdemo/pretrained/addition/weights.safetensors"], "not text"),
        (["serve", "--text-model", "nothing"], "There is no model 'nothing'"),
    ],
)
def test_bad_input_gives_one_line(arguments, cause):
    assert_refused(seqdemo(*arguments), cause)
