"""`seqdemo train spacing`: the spacer learns from documents, and a fine-tuning shows its gain."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar

from seqdemo.errors import TrainingError
from seqdemo.models.spacing.network import SpacingSettings
from seqdemo.models.spacing.recipe import SpacingRecipe
from seqdemo.models.spacing.spaced_text import SpacedText, load_spaced_text, split_short_text
from seqdemo.proofreader.documents.columns import Columns
from seqdemo.proofreader.documents.prose import KOREAN
from seqdemo.proofreader.scoring import score_text
from seqdemo.proofreader.spacer import Spacer
from seqdemo.proofreader.training_text import ProseReader, language_of
from seqdemo.store.find import open_model
from seqdemo.store.folder import ModelFolder
from seqdemo.store.history import Figure
from seqdemo.store.save import save_model
from seqdemo.training.corpus import corpus_files, describe
from seqdemo.training.downloads import WIKIPEDIA_CREDITS, WIKIPEDIA_LICENSE, korean_wikipedia

MAX_CHARACTERS = 200_000  # of more held-out text, a sample is enough
STARTERS = {"korean": ("korean.txt", "ko"), "english": ("play.txt", "en")}  # file and language


class ProseRecipe(SpacingRecipe):
    held_out_part = "one line in 50, held out"

    def __init__(
        self,
        settings: SpacingSettings,
        corpus: list[Path] | None = None,
        *,
        starter: str | None = None,
        language: str | None = None,
        validation: Path | None = None,
        weight: Iterable[tuple[str, float]] = (),
        column: Iterable[str] = (),
        all_columns: bool = False,
        parent: str | None = None,
        teacher: str | None = None,
        **options: Any,
    ) -> None:
        tuned = open_model(parent, "spacing") if parent else None
        taught_by = open_model(teacher, "spacing") if teacher else None
        if starter:
            if corpus:
                raise TrainingError("Give --starter or --corpus, not both.")
            file, language = STARTERS[starter]
            corpus = [Path(__file__).parents[1] / "starter" / file]
        named, apart = corpus or [korean_wikipedia()], [validation] if validation else []
        files, held_files = corpus_files(named), corpus_files(apart) if apart else []
        columns = Columns(tuple(column), all_columns)
        if model := tuned or taught_by:
            language = language or model.settings(SpacingSettings).language
        language = language or language_of(ProseReader(named, columns, korean=False).read(files))
        settings = settings.model_copy(update={"language": language})
        reader = ProseReader([*named, *apart], columns, settings.is_korean)
        with reader.reporting():
            text, held_out = self.load(reader, files, dict(weight), held_files)
        super().__init__(settings, text, held_out, parent=tuned, teacher=taught_by, **options)

        files, held_files = reader.used_of(files), reader.used_of(held_files)
        source = describe(held_files) if held_files else self.held_out_part
        self.history.data = f"{text.lines:,} lines from {describe(files)}. Validation: {source}."
        if not corpus:
            self.history.license = WIKIPEDIA_LICENSE
            self.history.credits += WIKIPEDIA_CREDITS

    def load(
        self, reader: ProseReader, files: list[Path], weights: dict[str, float], held: list[Path]
    ) -> tuple[SpacedText, SpacedText]:
        return load_spaced_text(files, weights, held, reader.read)

    def final_figures(self) -> list[Figure]:
        gains = before_and_after(self.parent, self) if self.parent else []
        return [*super().final_figures(), *gains]


class SmallRecipe(ProseRecipe):
    """The Train tab's. In a browser, it has to learn in well under a minute."""

    about = "a tiny one, for a short text"
    plan: ClassVar = {
        "steps": 500,
        "batch_size": 16,
        "learning_rate": 0.015,
        "weight_decay": 0.1,
        "patience": 0,
    }
    settings = SpacingSettings(
        character_embedding=16, pair_embedding=8, triple_embedding=8, units=32, convolutions=0
    )
    has_backward_pass = True
    window = 32
    held_out_part = "one sentence in 10, held out"

    def __init__(self, settings: SpacingSettings, **options: Any) -> None:
        options.setdefault("validation_size", 5_000)
        super().__init__(settings, **options)

    def load(
        self, reader: ProseReader, files: list[Path], weights: dict[str, float], held: list[Path]
    ) -> tuple[SpacedText, SpacedText]:
        if weights or held:
            raise TrainingError("--weight and --validation can't be used with --recipe small.")
        return split_short_text("".join(reader.read(files)))


def before_and_after(parent: ModelFolder, recipe: SpacingRecipe) -> list[Figure]:
    """The old spacer and the new, on lines that the new one didn't learn from."""
    lines = recipe.held_out.some_lines(MAX_CHARACTERS)
    if recipe.settings.is_korean:
        lines = list(filter(KOREAN.search, lines))
    before = score_text(Spacer(parent), lines)
    # The new one is saved and loaded, so that it runs just as it will for its users.
    with tempfile.TemporaryDirectory() as folder:
        save_model(Path(folder), history=recipe.history, **recipe.parts())
        after = score_text(Spacer.load(Path(folder)), lines)
    if before is None or after is None:
        return []
    values = {
        "F1 of restored spaces, before": before.f1,
        "F1 of restored spaces, after": after.f1,
        "needless changes in 1,000 words, before": before.needless_per_1000_words,
        "needless changes in 1,000 words, after": after.needless_per_1000_words,
    }
    data = f"{after.lines:,} held-out lines"
    return [Figure(name=name, value=value, data=data) for name, value in values.items()]
