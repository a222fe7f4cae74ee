"""From an assignment to a table of marks, with a small class in the real sandbox."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import zipfile

import psutil
import pytest
from bs4 import BeautifulSoup
from made_up_class import (
    LOOP,
    MARKUP,
    USUAL_ANSWER,
    moodles_files,
    notebook,
    read_marks,
    students,
    wrong_rows,
    zipped,
)
from processes import assert_all_end
from sample import ASSIGNMENT

from tools.files import ROOT
from tools.grade import otter
from tools.grade.sandbox import bubblewraps_obstacle
from tools.render.notebook.files import read_notebook
from tools.source.assignment import Assignment
from tools.source.lecture import parse

RIGHT = [("code", "def area(side): return side**2\ndef volume(side): return side**3")]


@pytest.fixture(autouse=True)
def needs_bubblewrap():
    if (obstacle := bubblewraps_obstacle()) and not os.environ.get("REQUIRE_SANDBOX"):
        pytest.skip(obstacle)


@pytest.fixture
def course(book):
    book.use_real_package()
    book.write("homework/cube.md", ASSIGNMENT)
    return book


def submit(book, notebooks):
    for name, cells in notebooks.items():
        book.write(f"submissions/class/{name}.ipynb", notebook(cells).decode())


def totals(book):
    marks = read_marks(book.root / "marks/cube/class/marks.csv")
    return dict(zip(marks["Student"], marks["Total (of 6)"], strict=True))


def test_every_kind_of_submission_gets_its_marks(course, tmp_path):
    course.command("sync", "cube")
    assignment = Assignment(course.root / "homework/cube.md", parse("c", ASSIGNMENT))
    (secret := tmp_path / "exam.txt").touch()
    download = tmp_path / "Downloads" / "MFML Übung 1.zip"
    download.parent.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        places = {"secret": str(secret), "others": str(download.parent)}
        handout = read_notebook(assignment.notebook_file)
        members = students(assignment, handout, port=server.getsockname()[1], **places)
        download.write_bytes(zipped(moodles_files(members)))
        said = course.command("grade", "cube", str(download), INSTRUCTORS_TOKEN="1")

    folder = course.root / "marks/cube/MFML Übung 1"
    marks = read_marks(folder / "marks.csv")
    assert wrong_rows(members, marks) == []
    assert "[29/29]" in said and "Graded 29 of 32 files" in said
    assert not list(tmp_path.glob("*.new"))

    texts = [(folder / "feedback" / f).read_text("utf-8") for f in marks["Feedback"]]
    assert len(set(marks["Feedback"])) == len(marks)
    assert any(
        "-3: In a test, your code gave a result that falls short. Hint: Mind" in t
        for t in texts
    )
    for file in (f for f in folder.rglob("*") if f.is_file()):
        assert not re.search(rb"7\.25|OK_FORMAT", file.read_bytes()), file

    page = BeautifulSoup((folder / "answers.html").read_text("utf-8"), "html.parser")
    answers = [answer.text for answer in page.select(".answer")]
    assert {answer.split("\n\n")[-1] for answer in answers} == {MARKUP, USUAL_ANSWER}
    assert answers.count(USUAL_ANSWER) == len(answers) - 2  # also the older version's
    assert not page.select("script, b") and "names the exponent" in page.text


def test_it_goes_on_after_an_interruption_and_keeps_typed_marks(course):
    course.edit("homework/cube.md", "seconds: 5", "seconds: 300")
    submit(course, {"Ann": RIGHT, "Bo": [("code", LOOP), *RIGHT]})
    command = [sys.executable, "-m", "tools", "grade", "cube", "submissions/class"]
    run = psutil.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True)
    assert any("Ann: 6 of 6" in line for line in run.stdout)
    started = run.children(recursive=True)
    run.send_signal(signal.SIGINT)
    assert_all_end([run, *started])

    submit(course, {"Bo": [("code", "def area(side): return side * side")]})
    said = course.command("grade", "cube", "submissions/class")
    assert "Marked before: 1." in said and "Ann:" not in said
    assert totals(course) == {"Ann": "6", "Bo": "3"}

    course.edit("marks/cube/class/marks.csv", "6,,graded", "6,2,graded")
    course.edit("homework/cube.md", "volume(7.25) == 7.25**3", "volume(2) == 8")
    assert "Marked before: 0." in course.command("grade", "cube", "submissions/class")
    assert "6,2,graded" in course.read("marks/cube/class/earlier-1/marks.csv")
    course.command("grade", "cube", "submissions/class")
    assert not (course.root / "marks/cube/class/earlier-2").exists()

    (course.root / "submissions/class/Bo.ipynb").unlink()
    assert "other students" in course.command("grade", "cube", "submissions/class")
    assert "Bo" in course.read("marks/cube/class/earlier-2/marks.csv")


def test_a_notebook_that_never_ends_still_gets_its_definitions_marked(course):
    course.edit("homework/cube.md", "seconds: 5", "seconds: 1")
    late = "n = 3\ndef area(side): return side**two\ndef volume(side): return side**n"
    hopeless = "class Slow:\n    while True: pass"
    loops = {
        "Ann": [("code", c) for c in ["two = int('2')", *[LOOP] * 50, late]],
        "Bo": [("code", hopeless)] * 50,
    }
    submit(course, loops)
    course.command("grade", "cube", "submissions/class")
    assert totals(course) == {"Ann": "6", "Bo": ""}
    assert "NOT GRADED. its code keeps" in course.read("marks/cube/class/marks.csv")


AREA, OLD_AREA = "def area(side): return side**2", "def area(side): return 0"
UNTIDY = {
    "old attempt": [f"print(v)\n{OLD_AREA}", AREA, "v = 1"],
    "old attempt, fetched": ["print(v)", OLD_AREA, f"v = 1\n{AREA}"],
    "chain": ["area = pick()", "pick = [g][0]", "def g(): return lambda s: s**2"],
    "filled late": ["fs = []", "fs.append(f)", "area = fs[0]", "f = lambda s: s**2"],
    "star": ["area = partial(pow, exp=2)", "from functools import *"],
    "cycle": ["a = b\n" + AREA, "b = a"],
    "annotation": ["from __future__ import annotations", AREA.replace("e)", "e: T)")],
    "pasted": [f"```python\n{AREA}\n```"],
    "odd magic": ['x = %"""', AREA],
    "built on the stub": ["volume = []", "volume.append(2)", "p = volume[0]"]
    + ["def area(side): return side**p"],
}


def test_an_untidy_notebook_keeps_its_marks(course):
    stub = "def volume(side):\n    raise NotImplementedError"
    course.edit("homework/cube.md", stub, "volume = []")
    submit(course, {name: [("code", c) for c in UNTIDY[name]] for name in UNTIDY})
    course.command("grade", "cube", "submissions/class")
    assert totals(course) == dict.fromkeys(UNTIDY, "3")


def test_nothing_is_graded_if_the_solution_fails(course):
    course.edit("homework/cube.md", "side**exponent", "side * exponent")
    submit(course, {"Ann": RIGHT})
    said = course.command("grade", "cube", "submissions/class", succeeds=False)
    assert "your own solution" in said and "Task 2: a test gave a result" in said
    assert not list(course.root.rglob("marks.csv"))


def test_without_a_sandbox_nothing_runs(course, tmp_path):
    submit(course, {"Ann": [("code", f"open({str(tmp_path / 'ran')!r}, 'w')")]})
    arguments = ["grade", "cube", "submissions/class"]
    said = course.command(*arguments, succeeds=False, PATH=str(tmp_path))
    assert "apt install bubblewrap" in said and "install Docker" in said
    assert not (tmp_path / "ran").exists() and not (course.root / "marks").exists()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cub", "submissions"], "'cub' is no assignment. In homework/ are: cube."),
        (["cube", "submissions/none"], "does not exist"),
        (["cube", "lectures"], "could be committed or published"),
        (["cube", ".."], "could be committed or published"),
    ],
)
def test_a_wrong_argument_is_named(course, arguments, words):
    assert words in course.command("grade", *arguments, succeeds=False)


def test_git_ignores_the_students_work_and_private_pages():
    names = ["submissions/a.zip", "marks/a/marks.csv", "homework/private/a.md"]
    if not (ROOT / ".git").exists():
        pytest.skip("This is no clone.")
    ignored = subprocess.check_output(["git", "check-ignore", *names], cwd=ROOT)
    assert ignored.decode().split() == names


def test_otter_itself_gives_the_same_marks_with_the_zip(course, tmp_path):
    """With a file of data, which both must provide."""
    course.write("lectures/data/power.txt", "2")
    reads = 'side ** int(open("data/power.txt").read())\n'
    course.edit("homework/cube.md", "side**2\n", reads)
    course.command("sync", "cube")
    answered = course.read("homework/cube.ipynb").replace(
        "raise NotImplementedError", f"return {json.dumps(reads)[1:-3]}", 1
    )
    course.write("submissions/class/Ann.ipynb", answered)
    course.command("grade", "cube", "submissions/class")
    assert totals(course) == {"Ann": "3"}

    archive = course.root / "marks/cube/gradescope.zip"
    assert "files/ai4mat/exercises.py" in zipfile.ZipFile(archive).namelist()
    ann = course.root / "submissions/class/Ann.ipynb"
    otter.run("run", "--autograder", archive, ann, folder=tmp_path)
    tests = json.loads((tmp_path / "results.json").read_text())["tests"]
    assert [t["score"] for t in tests if "score" in t] == [3, 0]
    assert "7.25" not in str([t for t in tests if t["visibility"] != "hidden"])


DOCKER = """\
#!{python}
import json, os, shutil, sys, tempfile
arguments = sys.argv[1:]
print(json.dumps(arguments), file=open({log!r}, "a"), flush=True)
if arguments[0] == "build":
    shutil.copytree(arguments[-1], {image!r}, dirs_exist_ok=True)
if arguments[0] == "run":
    os.chdir(tempfile.mkdtemp(dir=os.path.dirname({log!r})))
    os.environ["PYTHONPATH"] = {otter!r}
    os.execv(sys.executable, [sys.executable, *arguments[-3:-1], {image!r} + "/files"])
"""


def test_without_bubblewrap_it_asks_docker_for_a_closed_container(course, tmp_path):
    """A script stands in for Docker, so this shows only what Docker is asked."""
    log, image, docker = tmp_path / "log", tmp_path / "image", tmp_path / "docker"
    places = {"log": str(log), "image": str(image), "otter": str(otter.installed())}
    docker.write_text(DOCKER.format(python=sys.executable, **places))
    docker.chmod(0o755)
    submit(course, {"Ann": RIGHT})
    course.command("grade", "cube", "submissions/class", PATH=str(tmp_path))
    assert totals(course) == {"Ann": "6"}
    calls = [json.loads(line) for line in log.read_text().splitlines()]
    runs = [call for call in calls if call[0] == "run"]
    assert len(runs) == len([call for call in calls if call[0] == "rm"]) == 2
    for call in runs:
        options = " ".join(call[:-3])
        assert "--network none" in options and "--memory 1000m" in options
        assert not re.search(r"-v\b|--volume|--mount", options)
    assert [file.read_text() for file in image.glob("tests/*")] == [""]
    added = re.findall(r"(?m)^ADD (.*) \S+$", (image / "Dockerfile").read_text())
    for pattern in set(" ".join(added).split()) - {"requirements.*"}:
        assert list(image.glob(pattern)), pattern
