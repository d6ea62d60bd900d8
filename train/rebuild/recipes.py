"""The commands that make each bundled model from nothing. Its card quotes them."""

SIZES = {
    "cpu": "at most two hours on two cores",
    "full": "for a GPU; only the transformer, the spacer and the judge are larger",
    "tiny": "a few steps, to see that everything runs",
}
# The tiny size is the full one with this added: of an option that is given twice, the last counts.
TINY = "--steps 10 --batch-size 8 --validations 1"

ADDERS = {
    "addition": "--recipe good",
    "addition-classic": "--recipe classic",
    "addition-long": "--recipe long",
    "addition-attention": "--recipe attention",
    "addition-no-attention": "--recipe attention --heads 0 --units 76",
}

PLAYS = (
    "seqdemo train text --corpus data/plays --validation data/twelfth_night.txt "
    "--license mit --credits train/credits/shakespeare.md"
)
WRITERS = {
    "shakespeare-char": "--embedding 64 --units 320 --dropout 0.05 --window 128 --batch-size 32 "
    "--steps 8000 --learning-rate 0.005 --weight-decay 0.1 --patience 0",
    "shakespeare-word": "--unit word --min-count 4 --embedding 128 --units 256 --dropout 0.15 "
    "--window 48 --batch-size 32 --steps 2600 --learning-rate 0.006 --validations 10",
}

KOREAN = "--patience 0 --validations 6 --license cc-by-sa-4.0 --credits train/credits/korean.md"
KOREAN_TEXT = [
    "python -m train.data korean",
    "python -m train.news --corpus data/korean/train/kowiki.txt "
    "--like data/korean/train/wikinews.txt data/korean/train/klue_re_train.txt "
    "--out data/korean/news",
    "python -m train.correct --corpus data/korean/train data/korean/news "
    "--dictionary data/korean/headwords.tsv --well-edited 'krdict*' --out data/korean/corrected",
]
# The small files are nearest to the text that people write.
SPACER = (
    "seqdemo train spacing --corpus data/korean/corrected/text --weight 'kowiki*=0.8' "
    "'krdict_s*=1.2' 'krdict_dia*=1.5' 'krdict*=0.6' 'klue_re*=3' 'klue*=2' 'wikinews*=2.5'"
)
JUDGE = (
    "python -m train.judge --corpus data/korean/corrected --dictionary data/korean/headwords.tsv "
    "--spacers models/spacing --weight 'news_like*=0.001' 'surnames*=1' '*alike*=1.5' "
    "'docs*seen*=5' 'klue*seen*=2' 'krdict_[sd][ei][na]*seen*=2' '*seen*=0.4' 'krdict*=4' '*=7'"
)


def commands_for(model: str, size: str) -> list[str]:
    """Each but `train.data` ends in the folder that it writes. The last one writes the model."""
    if model in ADDERS:
        few_digits = " --digits 1" if size == "tiny" else ""  # or its exam has a million sums
        return [_training(f"seqdemo train addition {ADDERS[model]}{few_digits}", size, model)]
    if model in WRITERS:
        return [
            "python -m train.data shakespeare",
            _training(f"{PLAYS} {WRITERS[model]}", size, model),
        ]
    longer = {"shakespeare-transformer": _transformer, "spacing": _spacer, "gap-judge": _judge}
    return longer[model](size)


def _transformer(size: str) -> list[str]:
    steps = "--batch-size 32 --steps 5000" if size == "cpu" else "--batch-size 64 --steps 12000"
    network = "--recipe transformer --units 192 --dropout 0.1 --window 256"
    return [
        "python -m train.data shakespeare",
        _training(f"{PLAYS} {network} {steps} --patience 0 --validations 10", size, "uncalibrated"),
        "python -m train.calibrate models/uncalibrated data/twelfth_night.txt "
        "--out models/shakespeare-transformer",
    ]


def _spacer(size: str) -> list[str]:
    pupil = f"{SPACER} {KOREAN} --units 64 --dropout 0.06 --learning-rate 0.004"
    if size == "cpu":
        alone = f"{pupil} --weight-decay 0.1 --batch-size 192 --steps 12000"
        return [*KOREAN_TEXT, _training(alone, size, "spacing")]
    teacher = (
        f"{SPACER} {KOREAN} --units 384 --convolutions 3 --layers 2 --character-embedding 128 "
        "--pair-embedding 96 --triple-embedding 48 --dropout 0.2 --weight-decay 0.2 "
        "--batch-size 1024 --steps 4000"
    )
    taught = f"{pupil} --teacher models/teacher --weight-decay 0.04 --batch-size 1024 --steps 8000"
    return [*KOREAN_TEXT, _training(teacher, size, "teacher"), _training(taught, size, "spacing")]


def _judge(size: str) -> list[str]:
    steps = "--batch-size " + ("2048 --steps 16000" if size == "cpu" else "8192 --steps 12000")
    return [*_spacer(size), _training(f"{JUDGE} {KOREAN} {steps}", size, "gap-judge")]


def _training(command: str, size: str, out: str) -> str:
    if size == "tiny":
        command += f" {TINY} --units 16" if command.startswith("seqdemo") else f" {TINY}"
    return f"{command} --out models/{out}"
