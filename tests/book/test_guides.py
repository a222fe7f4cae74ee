"""What the setup page and the instructors' page say is so."""

import re

import pytest
import torch
from torch import nn

from tools.render.page.directives import prerequisites
from tools.source.contents import Book

PAGES = {page.name: page for page in Book.read().pages}
# A fork may have its own, or none.
SETUP, PLANS = (PAGES[n].text if n in PAGES else "" for n in ("setup", "instructors"))
ROUTES = re.findall(r"\| (1, [\d, ]+) \| (\d+) \|", PLANS)
SLIPS = [
    "model",
    "None * 2",
    "f'{None:.2f}'",
    "None.mean()",
    "nn.Linear(3, 2)(torch.ones(5, 4))",
    "torch.ones(3) + torch.ones(4)",
    "nn.MSELoss()(torch.ones(5, 1), torch.ones(5))",
    "nn.Linear(3, 2)(torch.ones(5, 3).double())",
    "torch.ones(2, 3).double() @ torch.ones(3, 2)",
    "nn.functional.cross_entropy(torch.ones(5, 2), torch.ones(5))",
    "w.numpy()",
    "w -= 1",
    "w.sum().detach().backward()",
    "loss = (w * w).sum(); loss.backward(); loss.backward()",
]


@pytest.mark.skipif("RuntimeError" not in SETUP, reason="It quotes no messages.")
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("slip", SLIPS)
def test_the_setup_page_quotes_the_real_message(slip):
    names = {"torch": torch, "nn": nn, "w": torch.ones(3, requires_grad=True)}
    with pytest.raises(Exception) as caught:
        exec(slip, names)
    quoted = re.findall(r"`(\w+(?:Error|Warning): [^`]+)`", SETUP)
    assert f"{caught.typename}: {caught.value}".startswith(tuple(quoted))


@pytest.mark.parametrize(("route", "sessions"), ROUTES)
def test_a_shorter_route_holds_all_that_its_weeks_need(route, sessions):
    weeks = list(map(int, route.split(",")))
    assert len(weeks) == int(sessions)
    for page in PAGES.values():
        if (week := re.match(r"Week (\d+)", page.title)) and int(week[1]) in weeks:
            needed = re.findall(r"\(week(\d+)_", prerequisites(page))
            assert set(map(int, needed)) <= set(weeks), page.name
