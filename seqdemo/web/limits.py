"""How much one visitor may ask for. The page and the API both check against these."""

from seqdemo.errors import InputError, Phrase, check_whole_number
from seqdemo.models.text.sampling import Sampling

MAX_TEXT = 1_000_000  # characters to space, or in a word list
MAX_PROMPT = 20_000  # characters
MAX_GENERATED = 10_000  # tokens
MAX_INSPECTED = 1_500  # characters in a view that marks each one
MAX_UPLOAD_MB = 10
MAX_UPLOAD_BYTES = MAX_UPLOAD_MB * 2**20
MAX_REQUEST_BYTES = 40 * 2**20  # two uploads in base64, and the longest texts
MAX_UNPACKED_MB = 40  # of a DOCX, XLSX or HWPX file
MAX_COLUMNS = 500  # of a table, or keys of a JSON file
QUEUE_SIZE = 128
MAX_RUNS = 12  # of the Train tab, for one visitor
MAX_TRAININGS_IN_LINE = 40  # one for each visitor at most
MAX_KEPT_MODELS_MB = 300  # all visitors' trained models together

# Workers for each kind of job. The kinds queue apart, so long jobs never hold up short ones.
WORKERS = {"quick": 3, "space": 4, "write": 6, "bulk": 2, "train": 4}


def check_text(text: object, limit: int) -> str:
    if not isinstance(text, str):
        raise InputError("Text is needed here.")
    if len(text) > limit:
        raise InputError(
            "The text is too long: it has {length:,} characters, and the limit is {limit:,}.",
            length=len(text),
            limit=limit,
        )
    try:
        text.encode()
    except UnicodeEncodeError:  # half an emoji: JSON can carry it in, but not back out
        raise InputError("The text holds a broken character.") from None
    return text


def check_flag(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError("{name} must be true or false.", name=Phrase(name))
    return value


def check_length(length: object) -> int:
    return check_whole_number("length", length, 1, MAX_GENERATED)


def sampling(temperature: float, top_k: int, top_p: float, penalty: float) -> Sampling:
    return Sampling(temperature=temperature, top_k=top_k, top_p=top_p, repetition_penalty=penalty)
