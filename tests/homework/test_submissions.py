"""Downloads as Moodle, Canvas and people make them."""

import json
from unicodedata import normalize

import pytest
from made_up_class import notebook, zipped

from tools.grade import submissions
from tools.grade.statements import statements
from tools.grade.submissions import read_submissions
from tools.problems import BookError

GOOD = notebook([("code", "x = 'µm'"), ("markdown", "Größe")])
LAYOUTS = {
    "Zoë Ö_12_assignsubmission_file/hw 3.ipynb": ("Zoë Ö", "12", False),
    "Zoë Ö_12_assignsubmission_file_/old/hw.ipynb": ("Zoë Ö", "12", False),
    "Zoë Ö_12_assignsubmission_file_hw_3_4_.ipynb": ("Zoë Ö", "12", False),
    "özoë_345_5678_hw03_creep-1.ipynb": ("özoë", "345", False),
    "özoë_LATE_345_5678_Copy of hw.ipynb": ("özoë", "345", True),
    "Zoë Ö/hw_1_2_final.ipynb": ("Zoë Ö", "", False),
    "Zoë J. Ö.ipynb": ("Zoë J. Ö", "", False),
    "Mon/Zoë/hw.ipynb": ("Mon/Zoë", "", False),
    "late/özoë_345_5678_hw.ipynb": ("özoë", "345", False),
    "hw_03_2026_Zoë.ipynb": ("hw_03_2026_Zoë", "", False),
    ". Zoë_12_assignsubmission_file/.ipynb": (". Zoë", "12", False),
    "Zoë (1).ipynb": ("Zoë", "", False),
}


@pytest.fixture(params=["zip", "folder"])
def read(request, tmp_path):
    def write_and_read(files):
        place = tmp_path / "class"
        if request.param == "zip":
            place.write_bytes(zipped(files))
        for name, content in files.items() if request.param == "folder" else ():
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            if name.endswith("/"):
                (place / name).mkdir()
            else:
                (place / name).write_bytes(content)
        return read_submissions(place)

    return write_and_read


@pytest.mark.parametrize("around", ["", "MFML_2026_1_all/"])
@pytest.mark.parametrize("file", LAYOUTS)
def test_each_layout_names_its_student(read, file, around):
    files = {around + normalize("NFD", file): GOOD, f"{around}Al/a.ipynb": GOOD}
    files |= {"__MACOSX/._a.ipynb": b"", f"{around}Al/.DS_Store": b""}
    files |= {f"{around}Al/.ipynb_checkpoints/a-checkpoint.ipynb": GOOD}
    al, zoe = sorted(read(files), key=lambda found: found.student != "Al")
    assert al.student == "Al"
    assert (zoe.student, zoe.number, zoe.late) == LAYOUTS[file]
    assert (zoe.code, zoe.text) == (["x = 'µm'"], ["Größe"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_notebook_as_an_editor_saves_it(read, encoding):
    text = json.dumps(json.loads(GOOD), indent=1, ensure_ascii=False)
    (found,) = read({"Al/a.ipynb": text.replace("\n", "\r\n").encode(encoding)})
    assert (found.student, found.code) == ("Al", ["x = 'µm'"])


@pytest.mark.parametrize(
    ("file", "content", "obstacle"),
    [
        ("", b"", "the folder is empty"),
        ("a.ipynb", b"<!DOCTYPE html>", "not a notebook"),
        ("a.ipynb", b"[1]", "not a notebook"),
        ("a.ipynb", b'{"cells": [{"source": 1}]}', "not a notebook"),
        ("a.ipynb", b"[" * 100_000, "not a notebook"),
        ("a.ipynb", b" " * 500_001, "it has over"),
        ("a.ipynb", notebook([("code", "x" * 200_001)]), "characters of code"),
        (".DS_Store", b"", "the folder is empty"),
        ("a.zip", zipped({"b.zip": zipped({"a.ipynb": GOOD})}), "not a notebook"),
        ("a.zip", b"PK", "not a zip file"),
        ("a.zip", zipped({"a.py": b""}), "a zip with 0 notebooks"),
    ],
    ids=range(11),
)
def test_no_student_goes_missing(read, monkeypatch, file, content, obstacle):
    monkeypatch.setattr(submissions, "LARGEST_FILE", 500_000)
    al, bo = read({f"Al/{file}": content, "Bo/a.ipynb": GOOD})
    assert al.student == "Al" and obstacle in al.obstacle and not bo.obstacle


def test_a_zip_in_the_download_gives_all_its_notebooks(read):
    own = zipped({"old.ipynb": GOOD, "final.IPYNB.json": GOOD, "data.csv": b"1"})
    other = zipped({"Cy_7_assignsubmission_file/a.ipynb": GOOD})
    found = read({"Al/a.zip": own, "more.zip": other})
    assert [s.student for s in found if s.code] == ["Al", "Al", "Cy"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp437"])
def test_a_zip_that_does_not_name_its_encoding(tmp_path, encoding):
    name = "Jörg".encode(encoding)
    content = zipped({"#" * len(name) + ".ipynb": GOOD}).replace(b"#" * len(name), name)
    (tmp_path / "a.zip").write_bytes(content)
    assert read_submissions(tmp_path / "a.zip")[0].student == "Jörg"


def test_a_damaged_download_is_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a.ipynb": GOOD})[:-30])
    with pytest.raises(BookError, match="neither a folder nor a whole zip"):
        read_submissions(tmp_path / "a.zip")


@pytest.mark.parametrize(
    "broken",
    [
        "print('open'",
        "def f(x):",
        "def f(x):\n    return x +\n    y = 1",
        "s = 'open",
        "if a:\n        b = 1\n    c = 2",
        "My answer isn't code",
    ],
)
def test_a_syntax_error_costs_only_its_own_block(broken):
    found = statements([f"def before():\n    pass\n{broken}\ndef after():\n    pass"])
    assert {name for statement in found for name in statement.sets} == {
        "before",
        "after",
    }
    assert [statement.code.strip() for statement in found if not statement.sets] == [
        broken
    ]
