"""What the setup page, the glossary and the instructors' page say is so."""

import re

import pytest
import torch
from minutes import minutes
from torch import nn

from tools.render.page.directives import prerequisites
from tools.source.contents import Book

PAGES = {page.name: page for page in Book.read().pages}
# A fork may have its own, or none.
SETUP, PLANS = (PAGES[n].text if n in PAGES else "" for n in ("setup", "instructors"))
ROUTES = re.findall(r"\| (1, [\d, ]+) \| (\d+) \|([^|]*)", PLANS)
WEEKS = dict(
    re.findall(r"(?s)\n## [\w ]+: \[[^]]*\]\((\w+)\.md\)(.*?)(?=\n## )", PLANS)
)
GLOSSARY = PAGES["glossary"].text if "glossary" in PAGES else ""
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


@pytest.mark.parametrize(("route", "sessions", "studies"), ROUTES)
def test_a_shorter_route_holds_all_that_its_weeks_need(route, sessions, studies):
    weeks = list(map(int, route.split(",")))
    assert len(weeks) == int(sessions)
    for page in PAGES.values():
        week = re.match(r"Week (\d+)", page.title)
        if (week and int(week[1]) in weeks) or f"({page.name}.md)" in studies:
            needed = re.findall(r"\(week(\d+)_", prerequisites(page))
            assert set(map(int, needed)) <= set(weeks), page.name


@pytest.mark.parametrize("name", [name for name in PAGES if name.startswith("case_")])
def test_a_case_study_is_on_a_route_and_its_weeks_point_to_it(name):
    link = f"({name}.md"
    assert not ROUTES or any(link in studies for *_, studies in ROUTES)
    for needed in re.findall(r"\((\w+)\.md", prerequisites(PAGES[name])):
        assert needed not in PAGES or link in PAGES[needed].text, needed


def numbers(steps):
    """Such as [1, 2, 3, 5], for "1–3, 5"."""
    spans = re.findall(r"(\d+)(?:–(\d+))?", steps)
    return [n for a, b in spans for n in range(int(a), int(b or a) + 1)]


@pytest.mark.parametrize("name", [name for name in WEEKS if name in PAGES])
def test_a_plan_holds_the_core_and_that_fits_the_session(name):
    steps = minutes(PAGES[name])
    optional = [heading for heading in steps if heading.endswith("(optional)")]
    core = [heading for heading in steps if heading not in optional]
    assert sum(steps[heading] for heading in core) <= 78, dict(steps)
    for when, headings in ((r"\d+–\d+", core), ("Optional", optional)):
        planned = re.findall(rf"(?m)^\| {when} \| ([\d–, ]+) \|", WEEKS[name])
        wanted = re.findall(r"## (\d+)\. ", "\n".join(headings))
        assert numbers(",".join(planned)) == list(map(int, wanted))
    times = list(map(int, sum(re.findall(r"(?m)^\| (\d+)–(\d+) ", WEEKS[name]), ())))
    assert [0, *times[1::2]] == [*times[::2], 90]


def test_a_term_links_to_a_week_that_uses_it():
    entries = re.findall(r"(?m)((?:^[^\s`].*\n)+)  .*\]\((\w+)\.md\)\.$", GLOSSARY)
    for names, week in (entry for entry in entries if entry[1] in PAGES):
        text = " ".join(PAGES[week].text.lower().split())
        assert any(name in text for name in names.lower().splitlines()), names


@pytest.mark.skipif(not {"project", "week14_explainability"} <= {*PAGES}, reason="Gone")
def test_the_projects_rubric_follows_the_checklist_and_adds_up():
    brief, week = PAGES["project"].text, PAGES["week14_explainability"].text
    questions = week.partition("| Ask | See |")[2].partition("\n\n")[0].count("\n| ")
    rows = brief.partition("| Question | Evidence")[2].count("\n| ")
    assert rows == questions + 1 and f"makes {2 * rows} points" in brief
