"""The build is strict, never stale, and runs no more than it must."""

import os
import re

import pytest
from processes import assert_all_end, slow_lecture, start_until_slow_cell
from sample import CELL, JUPYTER_BOOK, LECTURE

PAGE, SOURCE = "_build/html/lectures/week04.html", "lectures/week04.md"
CACHE, RAN = "_build/executed/week04.json", "Running lectures/week04.md"


def runs(book, **variables):
    return RAN in book.command("sync", "--accept", **variables)


def test_plain_jupyter_book_reruns_exactly_when_results_could_change(book):
    def build():
        return book.python(*JUPYTER_BOOK, "build", ".")

    assert re.search(r"\[1/1\] lectures/week04.md took \d+ s", build())
    assert "sides: 4" in book.read(PAGE) and "assert" not in book.read(PAGE)

    book.edit(SOURCE, "A square", "A tile")
    book.edit(SOURCE, "double = None", "double = None  # how much?")
    book.edit("ai4mat/__init__.py", "SIDES", '"""Now documented."""\n\nSIDES')
    assert RAN not in build() and "A tile" in book.read(PAGE)

    book.edit(SOURCE, '"sides:"', '"edges:"')
    assert RAN in build() and "edges: 4" in book.read(PAGE)

    book.edit("ai4mat/__init__.py", "4", "4.0")
    assert RAN in build() and "edges: 4.0" in book.read(PAGE)


def test_only_an_imported_packages_version_reruns(book):
    def install(name, version):
        book.write(f"{name}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n")
        book.write(f"{name}.dist-info/top_level.txt", name)
        book.write(f"{name}.py", "")

    install("used", 1)
    book.edit("ai4mat/__init__.py", "SIDES", "import used\nSIDES")
    assert runs(book)
    install("unused", 1)
    assert not runs(book)
    install("used", 2)
    assert runs(book)


def test_a_changed_data_file_or_module_reruns(book):
    files = {"lectures/data/a.txt": "1", "lectures/near.py": "N = 1", "far.py": "F = 1"}
    for name, text in (files | {"lectures/data/other.txt": "1"}).items():
        book.write(name, text)
    code = "import far, near\nprint(open('data/a.txt').read(), near.N, far.F)"
    book.write(SOURCE, LECTURE + "\n## More\n" + CELL(code))
    assert runs(book)
    book.edit("lectures/data/other.txt", "1", "2")
    assert not runs(book)
    for name, now in zip(files, ["2 1 1", "2 2 1", "2 2 2"], strict=True):
        book.edit(name, "1", "2")
        assert f"+{now}" in book.command("sync", "--accept")


def test_a_damaged_cache_file_is_a_miss(book):
    assert runs(book)
    whole = book.read(CACHE)
    for damaged in (whole[:99], "{}", whole.replace("sides: 4", "sides: 5")):
        book.write(CACHE, damaged)
        assert runs(book)


def test_a_run_under_nbval_serves_the_build(book):
    assert runs(book)
    (book.root / CACHE).unlink()
    book.python("-m", "pytest", "tests/reference")
    assert RAN not in book.command("build") and "sides: 4" in book.read(PAGE)


def test_a_kernel_ignores_the_shells_settings(book):
    plot = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"
    book.write(SOURCE, LECTURE + CELL(f":caption: A line.\n:alt: It rises.\n{plot}"))
    shell = {"MPLBACKEND": "agg", "PYTHONOPTIMIZE": "1"}
    assert "+<Figure" in book.command("sync", "--accept", **shell)
    book.python("-m", "pytest", "tests/reference", MPLBACKEND="agg")
    book.edit(SOURCE, "SIDES == 4", "SIDES == 5")
    assert "a check failed" in book.command("sync", "--accept", succeeds=False, **shell)


def test_a_kernel_keeps_the_machines_settings_for_openblas(book):
    show = 'import os\nprint("kept:", os.environ["OPENBLAS_VERBOSE"])'
    book.write(SOURCE, LECTURE + CELL(show))
    assert "kept: 0" in book.command("sync", "--accept", OPENBLAS_VERBOSE="0")


@pytest.mark.skipif(os.name == "nt", reason="matplotlib has no fc-list there.")
def test_a_slow_first_search_for_fonts_is_no_warning(book):
    slow = 'if [ "$1" = --help ]; then sleep 6; echo --format; fi'
    book.write("slow/fc-list", f'#!/bin/sh\n{slow}\ntouch "$0.ran"\n')
    (book.root / "slow/fc-list").chmod(0o755)
    book.write(SOURCE, LECTURE + CELL("import matplotlib.pyplot"))
    assert runs(book, PATH=f"{book.root / 'slow'}{os.pathsep}{os.environ['PATH']}")
    assert (book.root / "slow/fc-list.ran").exists()


def test_nothing_that_a_kernel_would_say_as_it_exits_is_shown(book):
    late = "import atexit, os\n_ = atexit.register(os.write, 2, b'farewell'.upper())"
    book.write(SOURCE, LECTURE + CELL(late))
    assert "FAREWELL" not in book.command("sync", "--accept")


def test_one_run_reports_each_mistake_at_its_line_and_no_traceback(book):
    book.edit(SOURCE, "A square", "It has 12 edges.\n{eq}`nope` A square")
    book.edit(SOURCE, "index.md", "nowhere.md")
    checks = 'claim("has 4 sides", SIDES + 1)\nclaim("A square", SIDES < 0)'
    book.edit(SOURCE, 'assert SIDES == 4, "has 4 sides"', checks)
    book.edit(SOURCE, "double = None", ":caption: Nothing.\ndouble = None")
    book.edit(SOURCE, "double = 2 * SIDES", "double = 0\n1 / double")
    wanted = [
        "17: the number '12' is not checked",
        "18: the book has no equation 'nope'",
        "18: the link to 'nowhere.md'",
        "22: a check failed: 'has 4 sides' needs 3.5 to 4.5, but 5 was measured",
        "23: a check failed: 'A square' does not hold: SIDES is 4",
        "30: this cell has a caption, but shows no figure",
        "39: ZeroDivisionError",
    ]
    for command in (["build"], ["sync", "--accept"]):
        last = book.command(*command, succeeds=False).splitlines()[-len(wanted) :]
        for line, start in zip(last, wanted, strict=True):
            assert line.startswith(f"lectures/week04.md:{start}")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            SOURCE,
            "2 * SIDES",
            "__import__('warnings').warn('old')",
            "34: this cell warned",
        ),
        (SOURCE, "2 * SIDES", "__import__('os')._exit(1)", "35: DeadKernelError"),
        ("lectures/index.md", "at 0", "\n\n[a](nowhere.md)", "index.md:5: WARNING"),
        ("lectures/index.md", "at 0", '\n\n<img src="no.png">', "index.md:5: WARNING"),
    ],
    ids=["cell warning", "crash", "dead link", "missing picture"],
)
def test_a_fault_fails_the_build_twice_and_is_located(book, file, old, new, message):
    book.edit(file, old, new)
    for _ in range(2):
        output = book.command("build", succeeds=False)
        assert message in output and "Traceback" not in output


def test_commands_take_page_names(book):
    book.add_page("week05", LECTURE.replace("2 * SIDES", "1 / 0"))
    book.command("sync", "--accept", "lectures/week04.md")
    book.command("build", "week04")
    assert "has not been run" in book.read("_build/html/lectures/week05.html")
    assert not (book.root / "lectures/week05.ipynb").exists()
    assert "Pages: index, week04, week05" in book.command("build", "x", succeeds=False)


def test_other_seeds_spare_only_words_about_this_run(book):
    book.edit(SOURCE, "import SIDES\n", "import SIDES\nSEED = 0\n")
    claim = 'claim("has 4 sides", SIDES + SEED // 3, this_seed=True)'
    book.edit(SOURCE, 'assert SIDES == 4, "has 4 sides"', claim)
    assert "md:22: note: with seed 3" in book.command("test", "--seeds", "week04")
    book.edit(SOURCE, ", this_seed=True", "")
    assert "md:22: with seed 3" in book.command("test", "--seeds", succeeds=False)


def test_a_file_swapped_for_an_older_one_during_a_run_is_not_trusted(book):
    new, old = book.root / "lectures/data/a.txt", book.root / "old.txt"
    book.write(new, "1")
    book.write(old, "2")
    os.utime(old, (0, 0))
    swap = (
        f"if os.path.exists({str(old)!r}):\n    os.replace({str(old)!r}, {str(new)!r})"
    )
    code = f"import os\nprint('read', open('data/a.txt').read())\n{swap}"
    book.write(SOURCE, LECTURE + "\n## More\n" + CELL(code))
    assert "+read 1" in book.command("sync", "--accept")
    assert "+read 2" in book.command("sync", "--accept")
    assert not runs(book)


@pytest.mark.skipif(os.name == "nt", reason="It sends signals.")
@pytest.mark.parametrize(
    ("through_launcher", "how"),
    [(True, "terminate"), (True, "kill"), (False, "terminate")],
)
def test_a_terminated_build_leaves_nothing_running(book, through_launcher, how):
    book.write(SOURCE, slow_lecture(book))
    launch = "import book, sys; book.run(sys.executable, '-m', 'tools', 'build')"
    command = ["-c", launch] if through_launcher else ["-m", "tools", "build"]
    build = start_until_slow_cell(book, command)
    children = build.children(recursive=True)
    assert any("ipykernel_launcher" in child.cmdline() for child in children)
    getattr(build, how)()
    assert_all_end(children)


def test_a_failed_download_costs_only_its_own_page(book):
    fails = CELL("raise ConnectionError('Could not download it.')")
    book.add_page("online", LECTURE.partition("## Count")[0] + "## Get\n\nIt." + fails)
    for output in (book.command("build"), book.command("sync", "--accept")):
        assert "no results until its download works. ConnectionError: Could" in output
    assert "sides: 4" in book.read(PAGE)
    assert "has not been run" in book.read("_build/html/lectures/online.html")
    assert not (book.root / "tests/reference/online.ipynb").exists()
