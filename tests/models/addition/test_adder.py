import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqdemo import Adder, InputError
from seqdemo.models.addition.columns import line_up, prove
from seqdemo.models.addition.question import MAX_DIGITS
from seqdemo.models.addition.recipes import ClassicRecipe
from seqdemo.models.addition.sums import is_held_out
from seqdemo.web.views.tabs.addition import EXAMPLES
from tests.helpers import ROOT, run


@pytest.mark.slow
def test_addition_is_right_on_all_million_pairs(adder):
    assert not adder.errors(range(1000)).any()


def test_the_long_adder_is_proved_right_for_every_length(adder):
    proof = prove(adder.solvers[1].machine)
    assert proof.wrong == 0
    assert {carry for _, carry in proof.reachable} == {0, 1}


def test_the_proof_notices_one_bad_step(adder):
    machine = adder.solvers[1].machine
    forgets_a_carry = machine.next_state.copy()
    forgets_a_carry[machine.next_state[0, 9, 9], 4, 5] = 0
    assert prove(dataclasses.replace(machine, next_state=forgets_a_carry)).wrong > 0


def test_the_table_gives_what_running_the_network_gives(adder):
    question = adder.parse("987654321987654321+12345678912345679")
    digits, state = "", -np.ones((1, 3), np.float32)
    for column in line_up(question):
        logits, state = adder.solvers[1].network.step(np.array([column]), state)
        digits = str(logits.argmax()) + digits
    assert digits.lstrip("0") == adder.add(question).text


def test_the_longest_carry_chain(adder):
    assert adder.add("9" * MAX_DIGITS + "+1").text == "1" + "0" * MAX_DIGITS


@given(st.lists(st.tuples(st.integers(0, 10**30), st.integers(0, 1200)), max_size=6))
def test_each_question_goes_to_the_model_that_fits(adder, pairs):
    answers = adder.add_many(f"{a}+{b}" for a, b in pairs)
    for (a, b), answer in zip(pairs, answers, strict=True):
        assert answer.text == str(a + b)
        assert answer.model == ("addition" if max(a, b) < 1000 else "addition-long")
        assert len(answer.confidences) == len(answer.text)


def test_many_batches_come_back_in_the_order_asked(adder):
    pairs = np.random.default_rng(0).integers(0, 1000, (700, 2)).tolist() * 2
    answers = adder.add_many(f"{a}+{b}" for a, b in pairs)
    assert [answer.text for answer in answers] == [str(a + b) for a, b in pairs]


def test_the_classic_model_gives_its_own_wrong_answers():
    classic = Adder.load("addition-classic")
    answers = classic.quiz(200, seed=0)
    for answer in answers:
        assert answer.text == classic.trace(answer.question).written.partition(" ")[0]
        total = int(answer.question.left) + int(answer.question.right)
        assert answer.correct == (answer.text == str(total))
    assert 20 < sum(not answer.correct for answer in answers) < 200
    with pytest.raises(InputError, match="has 4, and addition-classic takes 3"):
        classic.add("1,234+5")


@pytest.mark.parametrize("numbers", [[2**62, 2**63 - 1], np.array([2**62, 5]), [0, 10**40]])
def test_errors_of_huge_numbers(adder, numbers):
    assert adder.errors(numbers).tolist() == [[0, 0], [0, 0]]


def test_errors_can_be_had_a_few_rows_at_a_time():
    classic, numbers = Adder.load("addition-classic"), range(500, 1000, 70)
    part = classic.errors(numbers, rows=slice(2, 4))
    assert part.any() and (part == classic.errors(numbers)[2:4]).all()


def test_huge_errors_are_exact():
    untrained, big = Adder.load(ROOT / "tests/format_1/columns"), 10**40 - 1
    assert untrained.errors([big])[0, 0] == int(untrained.add(f"{big}+{big}").text) - 2 * big != 0


def test_only_line_ends_end_a_piped_question():
    done = run("seqdemo", "add", stdin="1+2\f\n3+4\r\n\n5+6\u2028\r7+8".encode())
    assert done.stdout.split("\n") == ["3", "7", "", "11", "15", ""]


def test_traces_agree_with_the_answer(adder):
    decoder = adder.trace("895+126")
    assert "".join(decoder.alphabet[i] for i in decoder.steps.argmax(-1))[::-1] == "1021"
    assert decoder.encoder_states.shape == (7, 128)
    columns = adder.trace("1895+126").columns
    assert [c.digit for c in columns] == [1, 2, 0, 2, 0]
    assert [c.true_carry for c in columns] == [1, 1, 1, 0, 0]


def test_a_tenth_is_held_out_in_both_orders():
    held_out = is_held_out(*np.indices((1000, 1000)))
    assert (held_out == held_out.T).all()
    assert held_out.mean() == pytest.approx(0.1, abs=0.002)


def test_no_model_trained_on_the_pages_examples(adder):
    classic = set(map(frozenset, ClassicRecipe(ClassicRecipe.settings).training_pairs.tolist()))
    for question in map(adder.parse, EXAMPLES):
        pair = np.array([int(question.left), int(question.right)])
        assert question.digits > 8 or is_held_out(*pair)
        assert frozenset(pair.tolist()) not in classic


def test_one_cell_holds_the_carry(adder):
    [cell] = adder.telling_cells()
    traces = [adder.trace(answer.question) for answer in adder.quiz(40, seed=1)]
    outputs = [t.decoder.unit(cell.layer, cell.unit)["output"][:2] for t in traces]
    carries = [t.true_carries[:2] for t in traces]
    assert np.corrcoef(np.ravel(outputs), np.ravel(carries))[0, 1] * np.sign(cell.correlation) > 0.5
