"""One run shows that checks and solutions leave no trace in the student's cells."""

import random

import pytest
from sample import CELL

from tools.run import results
from tools.run.compare import printed
from tools.run.kernel import run_kernel
from tools.source.lecture import parse


def run(*cells):
    page = parse("a", "# A\n" + "".join(map(CELL, cells)))
    outputs = run_kernel(page).outputs
    return list(map(printed, outputs)), results.errors(page, outputs)


def hidden(code):
    return f":tags: [check]\n{code}"


def test_a_checks_random_draws_do_not_reach_the_students_cells():
    seed = "import random, numpy as np, torch\n"
    seed += "random.seed(0); np.random.seed(0); torch.manual_seed(0);"
    draw = "print(random.random(), np.random.rand(), torch.rand(1))"
    shown, errors = run(seed, hidden(draw), "pass", hidden(draw), draw, seed, draw)
    assert not errors and shown[4] == shown[6] == shown[1] != shown[3]
    assert shown[4].startswith(str(random.Random(0).random()))


TRACES = {
    "made": ("", "made = 1"),
    "bound": ("bound = 1", "bound = 2"),
    "rows": ("rows = {'a': [1]}", "rows['a'].append(2)"),
    "large": ("large = torch.zeros(1_000_000)", "large[7] = 1"),
    "order": ("order = np.arange(9)", "np.random.default_rng(0).shuffle(order)"),
    "table": ("table = pd.DataFrame({'a': [1.0]})", "table['a'] *= 2"),
    "net": ("net = torch.nn.Linear(1, 1)", "torch.nn.init.zeros_(net.bias)"),
    "mode": ("mode = torch.nn.Dropout()", "mode.eval()"),
    "w": ("w = torch.ones(1, requires_grad=True)", "w.sum().backward()"),
    "own": ("own = torch.Generator()", "torch.rand(1, generator=own)"),
    "rng": ("rng = np.random.default_rng(0)", "rng.random()"),
    "f": ("def f(): return 1", "def f(): return 2"),
}


def test_what_a_check_sets_or_changes_is_missing_in_the_students_cells():
    made, changed = ("\n".join(column) for column in zip(*TRACES.values(), strict=True))
    missing = f"print([name for name in {[*TRACES, 'same']} if name not in globals()])"
    shown, errors = run(
        f"import numpy as np, pandas as pd, torch\n{made}\nsame = torch.ones(2)",
        hidden(f"{changed}\nsame = same * 1"),
        missing,
        hidden(missing),
        "bound = 3",
        missing,
    )
    assert not errors and shown[2:4] == [f"{[*TRACES]}\n", "[]\n"]
    assert "bound" not in shown[5] and "made" in shown[5]


@pytest.mark.parametrize("other", ["check", "diagram"])
def test_using_it_is_an_error_at_its_line_even_through_a_function(other):
    first = "rate = 1\ndef train(): return rate"
    _, (error,) = run(first, f":tags: [{other}]\nrate = 2", "train()")
    assert error.line == 14 and "'rate'" in error.message and "copies" in error.message


def test_feedback_sees_a_mistake_only_in_the_runs_that_test_it():
    feedback = ":tags: [feedback]\nprint(answer)"
    cells = ("answer = None", feedback, ":tags: [mistake]\nanswer = 1", "print(answer)")
    shown, (error,) = run(*cells)
    assert shown[1:5] == ["None\n", "None\n", "", "1\n"] and "'answer'" in error.message
