"""A real assignment, with its real limits, and a lecture hall's submissions."""

import socket
from itertools import cycle, islice

import pytest
from made_up_class import moodles_files, read_marks, students, wrong_rows, zipped

from tools.commands import grade
from tools.grade.sandbox import bubblewraps_obstacle
from tools.render.notebook.files import read_notebook
from tools.source.contents import Book

pytestmark = pytest.mark.thorough
FOUND = Book.read().select_assignments(["hw03_creep"])


@pytest.mark.skipif(not FOUND, reason="This fork has other assignments.")
def test_each_of_80_students_gets_the_right_marks(tmp_path, monkeypatch):
    if obstacle := bubblewraps_obstacle():
        pytest.skip(obstacle)
    monkeypatch.setattr(grade, "MARKS", tmp_path / "marks")
    monkeypatch.setenv("INSTRUCTORS_TOKEN", "1")
    (secret := tmp_path / "exam.txt").touch()
    with socket.create_server(("127.0.0.1", 0)) as server:
        places = {"secret": str(secret), "others": str(tmp_path)}
        handout, port = read_notebook(FOUND[0].notebook_file), server.getsockname()[1]
        kinds = students(FOUND[0], handout, port=port, **places)
        quick = [student for student in kinds if "loops" not in student.kind]
        members = [*kinds, *islice(cycle(quick), 80 - len(kinds))]
        (tmp_path / "class.zip").write_bytes(zipped(moodles_files(members)))
        grade.grade("hw03_creep", str(tmp_path / "class.zip"))
    marks = read_marks(tmp_path / "marks/hw03_creep/class/marks.csv")
    assert marks["ID"].nunique() == 80
    assert wrong_rows(members, marks) == []
