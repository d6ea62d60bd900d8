"""The Train tab's view of the runs: how the chosen one is doing, beside the others of its task."""

from seqdemo.models.spacing.tags import marks
from seqdemo.web.training.job import TrainingJob
from seqdemo.web.training.runs import Runs
from seqdemo.web.views import plots
from seqdemo.web.views.controls import Change, Updates
from seqdemo.web.views.render import error_view, render

FOR_A_FINISHED_RUN = ["query", "ask", "reply", "download", "more", "usage"]


def watch(
    runs: Runs, run: object, started: object, drawn: object, blocked: object, event: str
) -> Updates:
    # Read once, and first. If a run ends while this draws, the page then asks once more.
    states = {job: job.state for job in runs.jobs}
    going = any(state not in ("done", "failed") for state in states.values())
    chosen = next((job for job in states if job.number == run), next(reversed(states), None))
    finished = [job for job, state in states.items() if state == "done"]

    if chosen:
        alike = [job for job in states if job.experiment.task == chosen.experiment.task]
        news = _news(chosen, states[chosen], alike, going)
    else:
        alike, forgotten = [], isinstance(started, int) and started > runs.started
        news = {"progress": render("train.idle", forgotten, runs.in_browser), "curves": ""}
    summary = [[job.number, state] for job, state in states.items()]
    if event == "tick" and summary == drawn:  # leave the buttons alone under the visitor's finger
        return news
    return {
        **({"problem": "", "more_problem": "", "blocked": False} if blocked and not going else {}),
        **dict.fromkeys(FOR_A_FINISHED_RUN, Change(visible=chosen in finished)),
        "runs": render("train.runs", states, chosen) if states else "",
        "gradients": _gradients([job for job in alike if job in finished], chosen),
        "model": chosen.number if chosen and chosen in finished else None,
        "started": runs.started,
        "drawn": summary,
        "stop": Change(enabled=going and "saving" not in states.values()),
        "start": Change(enabled=not going),
        "more": Change(visible=chosen in finished, enabled=not going),
        **news,
    }


def _news(job: TrainingJob, state: str, alike: list[TrainingJob], going: bool) -> Updates:
    error = error_view(job.error) if state == "failed" and job.error else ""
    plotted = [it for it in alike if it.curve]
    curves = {it.number: it.curve for it in alike}
    losses, f1 = plots.losses(curves, job.number), plots.f1(curves, job.number)
    latest = [job.kept] if job.kept and state == "done" else job.curve[-1:]
    first_and_latest = {point.step: point for point in job.curve[:1] + latest}.values()
    samples = [(point, [marks(line) for line in point.tagged]) for point in first_and_latest]
    return {
        "progress": render("train.progress", job, state, job.place_in_line, error, going),
        "curves": render("train.curves", job, plotted, losses, f1, samples),
    }


def _gradients(jobs: list[TrainingJob], chosen: TrainingJob | None) -> str:
    if chosen is None or not any(job.gradients for job in jobs):
        return ""

    def plot(moment: str) -> plots.Plot | None:
        sizes = {job.number: list(enumerate(job.gradients.get(moment, ()))) for job in jobs}
        return plots.plot(plots.lines_of(sizes, chosen.number))

    return render("train.gradients", jobs, plot("before training"), plot("after training"))
