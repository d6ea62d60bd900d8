"""The Train tab's finished model: try it, and take it home."""

import time
import unicodedata

from seqdemo.errors import InputError
from seqdemo.models.addition.adder import Adder
from seqdemo.models.memory.recaller import Recaller
from seqdemo.models.spacing.tagger import Tagger
from seqdemo.models.spacing.tags import marks
from seqdemo.models.text.writer import Writer
from seqdemo.tasks import task_named
from seqdemo.web import limits
from seqdemo.web.training.job import TrainingJob
from seqdemo.web.training.runs import Runs
from seqdemo.web.views.controls import File, Updates
from seqdemo.web.views.render import render

WRITTEN_TOKENS = 300
UNSPACED = {"english": "tobeornottobe", "korean": "오늘은날씨가좋아서친구와산책을했다"}

Model = Adder | Writer | Recaller | Tagger


def redraw() -> Updates:
    """A new value of `drawn` runs the handler that draws the runs."""
    return {"drawn": time.time()}


def try_model(
    runs: Runs, model: object, query: str, suggested: object, event: str, nonce: int
) -> Updates:
    job = finished(runs, model)
    if job is None:
        return {"reply": ""} if model is None else {"reply": "", **redraw()}
    loaded, updates = _open(job), {}
    # A query that the visitor typed stays, so that they can put it to one model after another.
    untouched = event in ("model", "start") and query in ("", suggested)
    if untouched or (event == "model" and not _understands(loaded, query)):
        query = _example(loaded, job)
        updates = {"query": query, "suggested": query}
    if isinstance(loaded, Adder):
        reply = render("addition.answer", loaded.add(query))
    elif isinstance(loaded, Recaller):
        reply = render("train.recalled", job, loaded.recall(query))
    elif isinstance(loaded, Tagger):
        if not limits.check_text(query, limits.MAX_INSPECTED).strip():
            raise InputError("Type a line to put the spaces into.")
        [line] = loaded.tag([query])
        reply = render("train.spaced", job, marks(line), " " in line.line, _unknown(loaded, query))
    else:
        written = loaded.generate(query, length=WRITTEN_TOKENS, seed=nonce)
        reply = render("train.written", job, written)
    return {"reply": reply, **updates}


def offer_model(runs: Runs, model: object) -> Updates:
    if (job := finished(runs, model)) is None:
        return {"usage": "", "more_problem": ""}
    # A command that tries the unzipped model. It holds no text of the visitor's.
    usage = task_named(job.experiment.task).usage.replace("MODEL", job.name)
    return {
        "more_problem": "",  # that was about another model
        "usage": render("train.usage", job.name, usage),
        "download": File(f"{job.name}.zip", job.archive),
    }


def finished(runs: Runs, number: object) -> TrainingJob | None:
    job = runs.find(number)
    return job if job and job.state == "done" else None


def _open(job: TrainingJob) -> Model:
    if job.experiment.task == "spacing":  # the network alone, without the proofreader around it
        return Tagger.load(job.folder(), full_precision=True)
    return task_named(job.experiment.task).open(job.folder())


def _example(model: Model, job: TrainingJob) -> str:
    if isinstance(model, Tagger):
        held_out = job.curve[0].tagged[0].line.replace(" ", "")
        return UNSPACED.get(job.experiment.choices["starter"], held_out)
    if isinstance(model, Adder):
        return f"{'271828'[: model.max_digits]}+{'661803'[: model.max_digits]}"
    return model.suggest_prompt() if isinstance(model, Writer) else model.example(seed=0)


def _understands(model: Model, query: str) -> bool:
    if isinstance(model, Tagger):
        return bool(query.strip()) and not _unknown(model, query)
    if isinstance(model, Writer):
        return not model.unknown(query)
    try:
        model.parse(query) if isinstance(model, Adder) else model.recall(query)
    except InputError:
        return False
    return True


def _unknown(tagger: Tagger, line: str) -> list[str]:
    characters = dict.fromkeys("".join(unicodedata.normalize("NFC", line).split()))
    return [character for character in characters if character not in tagger.features.grams[0]]
