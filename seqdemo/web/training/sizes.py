"""How many examples a small training takes at once.

The clock and Stop are heard only between batches, and a validation is one long batch. So a large
network gets fewer examples in each, or it would run far past its minutes.
"""

from seqdemo.models.task import Options

# On the server, and in a browser, which is many times slower.
BATCH_SIZES = {"addition": (128, 64), "text": (24, 8), "memory": (16, 16), "spacing": (16, 16)}
VALIDATION_SIZES = {
    "addition": (2_000, 1_000),  # sums
    "text": (100_000, 2_000),  # characters
    "memory": (512, 256),  # questions
    "spacing": (5_000, 5_000),  # characters
}
MULTIPLICATIONS_AT_ONCE = (10**10, 10**9)  # about half a second's work
FEWEST_EXAMPLES = 4
WINDOW = 48  # characters in an example of text


def batch_size(task: str, choices: Options, in_browser: bool) -> int:
    return min(BATCH_SIZES[task][in_browser], _examples_at_once(task, choices, in_browser))


def measuring(task: str, choices: Options, in_browser: bool) -> Options:
    """The recipe's arguments that say how thoroughly it is measured."""
    at_once = _examples_at_once(task, choices, in_browser)
    if task in ("text", "spacing"):
        at_once *= WINDOW
    sizes = {"validation_size": min(VALIDATION_SIZES[task][in_browser], at_once)}
    if task == "addition":  # at its end it is asked all 10,000 pairs, or all 100
        sizes["checked_digits"] = 2 if at_once > 5_000 else 1
    return sizes


def _examples_at_once(task: str, choices: Options, in_browser: bool) -> int:
    """A rough count, from the matrices of an LSTM."""
    matrices = 2 * choices["layers"] - 1  # the lowest layer's input is narrow
    length = WINDOW
    if task == "addition":
        length = 3 * choices["digits"] + 2  # the question, and the answer
    elif task == "memory":
        length = choices["distance"] + 1
    elif task == "spacing":
        matrices += 2  # its convolutions
    for_one = length * matrices * 4 * choices["units"] ** 2
    return max(FEWEST_EXAMPLES, MULTIPLICATIONS_AT_ONCE[in_browser] // for_one)
