import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import psutil
import pytest
from markupsafe import escape

from seqdemo import InputError, Sampling, Writer
from seqdemo.models.text.writer import CHUNK
from seqdemo.store.find import PRETRAINED
from seqdemo.web.server.scribe_process import ScribeProcess
from seqdemo.web.views.models import Models
from seqdemo.web.views.scribe import Scribe
from seqdemo.web.views.tabs.text import PASSAGE, TEMPERATURES, write_three

SAMPLING = Sampling(top_p=0.9, repetition_penalty=1.5)


@pytest.fixture
def scribe():
    before = set(psutil.Process().children())
    scribe = ScribeProcess()
    scribe.processes = lambda: set(psutil.Process().children()) - before
    yield scribe
    for process in scribe.processes():
        process.kill()


def written(scribe, writer, prompt, length, seed):
    bursts = scribe.write(writer, writer.begin(prompt, length, SAMPLING, seed))
    return tuple(chain(*bursts))


def alone(writer, prompt, length, seed):
    return writer.generate(prompt, length=length, sampling=SAMPLING, seed=seed).tokens


def test_visitors_at_once_get_what_each_would_alone(
    scribe, char_writer, word_writer, transformer_writer
):
    prompts = ["", 'He said "so', PASSAGE * 4, "세"]
    jobs = [
        (writer, prompt, length, seed)
        for writer in (char_writer, word_writer, transformer_writer)
        for seed, (prompt, length) in enumerate(zip(prompts, [1, 1_500, 17, 40], strict=True))
    ]
    with ThreadPoolExecutor(len(jobs)) as pool:
        together = list(pool.map(lambda job: written(scribe, *job), jobs))
    assert together == [alone(*job) for job in jobs]


def test_a_text_goes_on_when_the_process_is_killed(scribe, char_writer):
    draft = char_writer.begin("thus", 100, SAMPLING, 5)
    written(scribe, char_writer, "", 1, 0)
    first = char_writer.advance(draft)
    [process] = scribe.processes()
    process.kill()
    assert (*first, *chain(*scribe.write(char_writer, draft))) == alone(char_writer, "thus", 100, 5)
    assert len(scribe.processes()) == 1


def test_a_text_that_crashes_the_process_harms_no_other(scribe, char_writer):
    draft = char_writer.begin("", 5, SAMPLING, 0)
    draft.recent = [len(char_writer.vocabulary)]
    with pytest.raises(InputError, match="on our side"):
        scribe.burst(char_writer, draft)
    assert written(scribe, char_writer, "a", 5, 0) == alone(char_writer, "a", 5, 0)


def test_a_model_outlives_its_folder(scribe, tmp_path):
    folder = shutil.copytree(PRETRAINED / "shakespeare-char", tmp_path / "model")
    writer = Writer.load(folder)
    shutil.rmtree(folder)
    assert written(scribe, writer, "a", 5, 0) == alone(writer, "a", 5, 0)


def test_a_long_prompt_is_read_in_bursts_too(char_writer, monkeypatch):
    monkeypatch.setattr("seqdemo.web.views.scribe.BURST_SECONDS", 0)
    draft = char_writer.begin("a" * 3 * CHUNK, 2, SAMPLING, 0)
    assert [len(burst) for burst in Scribe().write(char_writer, draft)] == [0, 0, 0, 2]


def test_three_temperatures_make_way_after_each_burst(char_writer, monkeypatch):
    monkeypatch.setattr("seqdemo.web.views.scribe.BURST_SECONDS", 0)
    prompt = "a" * 3 * CHUNK
    updates = list(write_three(Models({}), "write", "shakespeare-char", prompt, "7", None))
    assert updates[:3] == [{}] * 3
    for heat in TEMPERATURES:
        text = char_writer.generate(prompt, length=240, sampling=Sampling(temperature=heat), seed=7)
        assert escape(text.text.removeprefix(prompt)) in updates[-1]["three"]
