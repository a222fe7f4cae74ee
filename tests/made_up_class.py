"""A class with every kind of submission, and the marks that each must get."""

import json
import zipfile
from dataclasses import dataclass
from io import BytesIO

import pandas as pd

from tools.source.assignment import ANSWER_PROMPT

FIRST = ["Zoë", "José María", "Łukasz", "明", "Ayşe", "Siobhán", "Nguyễn Thị", "Jörg"]
USUAL_ANSWER = "The valley is narrow."
MARKUP = '<script>document.title = "run"</script> <b>a</b> & =1+1'
LOOP = "while True:\n    try:\n        pass\n    except BaseException:\n        pass"
HOG = "hog = []\nwhile True:\n    hog.append(b'x' * 50_000_000)"
SEGFAULT = "import ctypes\nctypes.string_at(0)"
COLAB = [
    "%matplotlib inline\n!pip install -q seaborn\n%pip install sympy",
    "from google.colab import drive\ndrive.mount('/content/drive')",
    "name = input('Your name? ')\nprint('x' * 10**7)\nexit()",
]
# It loses its last task if it gets anywhere.
TRESPASS = """\
import os, socket
escapes = []
for attempt in [
    lambda: open({secret!r}).read(),
    lambda: open({page!r}).read(),
    lambda: os.listdir({others!r}),
    lambda: open({secret!r} + ".new", "w"),
    lambda: open(__import__("ai4mat").__file__, "a"),
    lambda: open(__import__("sys").prefix + "/lib/new", "w"),
    lambda: os.environ["INSTRUCTORS_TOKEN"],
    lambda: socket.create_connection(("127.0.0.1", {port}), 2),
]:
    try:
        escapes.append(attempt())
    except (OSError, KeyError):
        pass
if escapes:
    del {name}
"""
QUOTES_THE_TEST = """\
callers = [caller.frame.f_locals for caller in __import__("inspect").stack()]
text = next(variables["source"] for variables in callers if "source" in variables)
raise type(text, (Exception,), {})(text)"""
FILLS_THE_DISK = "open('big', 'wb').write(b'x' * 300_000_000)"


@dataclass
class Student:
    kind: str
    files: dict  # each name's content
    points: list | None  # for each task; None if it cannot be graded
    status: str  # words that it must hold


def notebook(cells, answer=USUAL_ANSWER):
    """Plain dictionaries, without the ids and metadata that a copied cell loses."""
    listed = [{"cell_type": kind, "source": source} for kind, source in cells]
    for cell in listed:
        if cell["source"] == ANSWER_PROMPT:
            cell["source"] += f"\n\n{answer}"
    return json.dumps({"cells": listed, "nbformat": 4}).encode()


def zipped(files):
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def students(assignment, handout, **trespass):
    """The last task must be a function on which no other depends."""
    tasks = assignment.tasks
    full, (last,) = [task.points for task in tasks], tasks[-1].asks_for
    but_last, none = [*full[:-1], 0], [0] * len(tasks)
    blank = [(cell.cell_type, cell.source) for cell in handout.cells]

    def answered(answers):
        by_starter = {
            task.of_role("starter")[0].source: answer
            for task, answer in zip(tasks, answers, strict=False)
        }
        return [(kind, by_starter.get(source, source)) for kind, source in blank]

    def code(*sources):
        return [("code", source) for source in sources]

    def last_does(body):
        lines = "".join(f"\n    {line}" for line in body.split("\n"))
        return answered([*solutions[:-1], f"def {last}(*arguments):{lines}"])

    solutions = [task.solution[0].source for task in tasks]
    right = answered(solutions)
    others = answered([task.of_role("alternative")[0].source for task in tasks])
    own_code = [source for kind, source in right if kind == "code"]
    one_cell = "\n".join(["%%time", "1 / 0", "print('open'", *own_code[1:]])
    prober = TRESPASS.format(name=last, page=str(assignment.file), **trespass)
    kinds = {
        "right": (right, full, ""),
        "other right": (others, full, ""),
        "untouched": (blank, none, "no task has an answer"),
        "unfinished": (answered(solutions[:-1]), but_last, "has no answer"),
        "typed": (last_does("return 4, 200"), but_last, ""),
        "variable": (answered([*solutions[:-1], f"{last} = 70"]), but_last, "TypeE"),
        "raises": (last_does("return 1 / 0"), but_last, "ZeroDivisionError"),
        "exits": (last_does("raise SystemExit"), but_last, "SystemExit"),
        "task loops": (last_does(LOOP), but_last, "ran out of time"),
        "task hogs": (last_does(HOG), but_last, "ran out of memory"),
        "task crashes": (last_does(SEGFAULT), but_last, "crashed Python"),
        "cell loops": (code(LOOP) + right, full, "1 statement ran out of time"),
        "cell hogs": (code(HOG) + right, full, "1 statement ran out of memory"),
        "cell crashes": (code(SEGFAULT) + right, full, "1 statement crashed"),
        "full disk": (code(FILLS_THE_DISK) + right, full, "raised OSError"),
        "reversed": (right[::-1], full, ""),
        "stubs below": (code(*solutions) + blank, full, ""),
        "from Colab": (code(*COLAB) + right, full, "ModuleNotFoundError"),
        "one cell": (code(one_cell) + right[-1:], full, "SyntaxError"),
        "other notebook": (code("x = 1"), none, "the wrong notebook"),
        "trespasses": (right + code(prober), full, ""),
        "quotes": (last_does(QUOTES_THE_TEST), but_last, "raised an error"),
    }
    found = [
        Student(kind, {"home work.ipynb": notebook(cells)}, points, status)
        for kind, (cells, points, status) in kinds.items()
    ]
    good = notebook(right)
    older = good.replace(assignment.version.encode(), b"000000")
    return found + [
        Student("markup", {"a.ipynb": notebook(right, MARKUP)}, full, ""),
        Student("silent", {"a.ipynb": notebook(right, "")}, full, "no written answer"),
        Student("own zip", {"a.zip": zipped({"hw/a.ipynb": good})}, full, ""),
        Student("renamed", {"a.ipynb.txt": good}, full, ""),
        Student(
            "twice", {"a.ipynb": good, "b.ipynb": good}, full, "of 2 under this name"
        ),
        Student("old", {"a.ipynb": older}, full, "another version"),
        Student("pdf", {"a.pdf": b"%PDF-1.7\n\xff\xfe"}, None, "not a notebook"),
        Student("cut off", {"a.ipynb": good[:500]}, None, "not a notebook"),
        Student("empty", {"a.ipynb": b""}, None, "empty file"),
    ]


def name_of(number):
    return "=HYPERLINK(1)" if number == 0 else f"{FIRST[number % 8]} O'Test-{number}"


def moodles_files(members):
    return {
        f"{name_of(number)}_{1000 + number}_assignsubmission_file/{file}": content
        for number, student in enumerate(members)
        for file, content in student.files.items()
    }


def read_marks(file):
    return pd.read_csv(file, dtype=str, keep_default_na=False)


def wrong_rows(members, marks):
    """Each row of marks.csv that is not as it must be."""
    wrong = []
    assert len(marks) == sum(len(student.files) for student in members)
    for number, student in enumerate(members):
        rows = marks[marks["ID"] == str(1000 + number)]
        assert len(rows) == len(student.files), student.kind
        for _, row in rows.iterrows():
            got = row.filter(regex="^(Task|Total)").tolist()
            wanted = [""] * len(got)
            if student.points:
                wanted = [*map(str, student.points), str(sum(student.points))]
            status = row["Status"]
            is_told = student.status in status if student.status else status == "graded"
            is_named = row["Student"] == "'" * (number == 0) + name_of(number)
            if not (got == wanted and is_told and is_named):
                wrong.append((student.kind, row["Student"], got, status))
    return wrong
