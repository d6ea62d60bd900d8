"""A question's way through each of the three networks."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from seqdemo.errors import Phrase
from seqdemo.fast.threads import one_thread
from seqdemo.models import layers
from seqdemo.models.addition.attention import START
from seqdemo.models.addition.columns import line_up
from seqdemo.models.addition.question import Question
from seqdemo.models.addition.seq2seq import ALPHABET, ANSWER_ALPHABET, PAD, encode, spell
from seqdemo.models.addition.solvers import (
    TRACED_COLUMNS,
    AttentionSolver,
    ColumnSolver,
    Seq2SeqSolver,
    Solver,
)
from seqdemo.models.flow import Flow, Stage, Track, softmax_stages, token_stage
from seqdemo.models.gates import Gates
from seqdemo.models.layers import one_hot
from seqdemo.models.recorder import Recorder

TUTORIAL = "addition"
LOWEST_FIRST = Phrase("This model writes the lowest digit first, the way carries move.")


@one_thread()
def follow_question(solver: Solver, question: Question) -> Flow:
    return FLOWS[solver.settings.kind](solver, question)


def _seq2seq(solver: Seq2SeqSolver, question: Question) -> Flow:
    network, recorder = solver.network, Recorder(solver.network.weights)
    ids = solver.settings.encode_questions([str(question)])
    network.forward(ids, network.answer(ids).argmax(axis=-1), recorder)
    *recurrent, logits = recorder.stages  # each layer's encoder, and then its decoder
    summary = Phrase(
        "The encoder reads the question character by character into one state. The decoder "
        "starts from that state and writes a digit at each step. Nobody taught it the rules."
    )
    tracks = _two_tracks(ids[0], recurrent[::2], recurrent[1::2], logits)
    return Flow(summary, tracks, TUTORIAL, [LOWEST_FIRST] if solver.settings.lowest_first else [])


def _attention(solver: AttentionSolver, question: Question) -> Flow:
    network, cell = solver.network, solver.settings.cell
    recorder, read = Recorder(network.weights), f"{START}{question}"
    [logits], [looks], states = solver.forward([question], recorder)
    forwards, backwards, *keys = recorder.stages
    [ids] = encode([read], len(read))

    def stage(kind: str, name: str, values: np.ndarray, *code: Any, **more: Any) -> Stage:
        parameters = sum(array.size for array in network.weights[name])
        return Stage(kind, name, values, code, parameters=parameters, **more)

    # The decoder goes a step at a time, so the forward pass itself returns its numbers.
    gates, step = Gates.of(cell, [states]), getattr(layers, f"{cell}_step")
    [outputs] = gates.values["output"]
    decoder = stage("recurrent", "decoder", outputs, network.forward, step, gates=gates)
    if keys:
        offers = Phrase("These are the keys: what each character offers to the attention heads.")
        keys = [replace(keys[0], remark=offers)]
        found = np.hstack(looks @ one_hot(ids, len(ALPHABET)))  # [digit, heads × 12]
        heads = stage("attention", "queries", found, network.attend, attention=looks, keys=read)
        parameters = heads.parameters + network.weights["location"][0].size
        asks = Phrase(
            "Here a query comes from the decoder's state, a head also minds where it looked last, "
            "and it hands over only the character that it found."
        )
        both = Phrase("It reads the last digit that it wrote, and what the heads found.")
        decoders = [replace(heads, name="attention", parameters=parameters, remark=asks)]
        decoders.append(replace(decoder, remark=both))
        summary = Phrase(
            "Two encoders read the question, one from each end. Before each digit, the decoder's "
            "attention heads look back at it. No code lines the columns up."
        )
    else:
        decoders = [decoder]
        summary = Phrase(
            "Two encoders read the question, one from each end. The decoder can't look back, so "
            "their last states must hold all of it."
        )
    encoders = [forwards, backwards.as_backwards(), *keys]
    scores = stage("logits", "logits", logits, network.forward, layers.dense)
    return Flow(summary, _two_tracks(ids, encoders, decoders, scores), TUTORIAL, [LOWEST_FIRST])


def _two_tracks(
    ids: np.ndarray, encoders: list[Stage], decoders: list[Stage], logits: Stage
) -> list[Track]:
    def reading(name: str, ids: np.ndarray) -> list[Stage]:
        vectors = one_hot(ids, len(ALPHABET))
        return [
            token_stage(name, spell(ids[None])[0], ids, encode),
            Stage("one_hot", f"{name}_one_hot", vectors, [one_hot]),
        ]

    digits_before = np.append(PAD, logits.values.argmax(axis=-1)[:-1])
    digits, vectors = reading("digits", digits_before)
    fed_back = Phrase("Each step reads the digit that the one before wrote. ␣ starts and ends it.")
    writing = [replace(digits, remark=fed_back), vectors, *decoders]
    writing += softmax_stages(logits, ANSWER_ALPHABET)
    handed = Phrase("It starts from the encoder's last state, and knows no more of the question.")
    return [
        Track(Phrase("The encoder reads"), [*reading("question", ids), *encoders], len(ids) - 1),
        Track(Phrase("The decoder writes"), writing, 0, note=None if decoders[0].keys else handed),
    ]


def _columns(solver: ColumnSolver, question: Question) -> Flow:
    network, recorder = solver.network, Recorder(solver.network.weights)
    lowest = Question(question.left[-TRACED_COLUMNS:], question.right[-TRACED_COLUMNS:])
    columns = np.array(line_up(lowest)[:TRACED_COLUMNS])
    # The machine knows the state before each column, so they can all take their step at once.
    before = solver.machine.states[solver.machine.walk(columns.tolist())[0]]
    _, after = network.step(columns, before, recorder)
    *hidden, state, logits = recorder.stages
    assert hidden[0].inputs is not None
    with_state = Phrase("Both digits are written so, and the state from the column before follows.")
    from_lowest = Phrase("A token is a column of the sum, from the lowest up.")
    digits = token_stage("columns", [f"{a}+{b}" for a, b in columns], columns, line_up)
    stages = [
        replace(digits, remark=from_lowest),
        Stage("one_hot", "one_hot", hidden[0].inputs, [network.step, one_hot], remark=with_state),
        *hidden,
        replace(state, kind="state", values=after),
        *softmax_stages(replace(logits, is_beside=True), "0123456789"),
    ]
    summary = Phrase(
        "Code lines the columns up. The network learned the sums and the carry, from whole "
        "sums alone. Its state is snapped to ±1, so every case can be checked: that is a proof."
    )
    shown, total = len(columns), question.digits + 1
    cut = Phrase("These are the lowest {shown} of {total:,} columns.", shown=shown, total=total)
    track = Track(Phrase("The columns, lowest first"), stages, 0)
    return Flow(summary, [track], TUTORIAL, [cut] if shown < total else [])


FLOWS: dict[str, Callable[[Any, Question], Flow]] = {
    "seq2seq": _seq2seq,
    "attention": _attention,
    "columns": _columns,
}
