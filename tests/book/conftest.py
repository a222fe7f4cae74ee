import os
import shutil

import forked
import pytest
from sample import LECTURE

from tools.commands.programs import ONLY_PAGES
from tools.files import ROOT

TOC = "format: jb-book\nroot: lectures/index\nchapters:\n  - file: lectures/week04\n"
COPIED = (
    "book.py _config.yml pyproject.toml lectures/references.bib tests/conftest.py "
    "tests/reference/conftest.py tests/book/test_lectures.py "
    "requirements.txt requirements-grader.txt"
)


class SmallBook:
    """The real tools around one quick lecture and a stand-in for ai4mat."""

    def __init__(self, root):
        self.root = root
        for folder in ("tools", "_static"):
            shutil.copytree(ROOT / folder, root / folder)
        for name in COPIED.split():
            self.write(name, (ROOT / name).read_text("utf-8"))
        self.write("_toc.yml", TOC)
        self.write("ai4mat/__init__.py", "SIDES = 4\n")
        self.write("lectures/index.md", "# Start\n\n[Code]({{ repository }}) at 0 °C\n")
        self.write("lectures/week04.md", LECTURE)

    def read(self, name):
        return (self.root / name).read_text("utf-8")

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def add_page(self, name, text=None):
        if text:
            self.write(f"lectures/{name}.md", text)
        self.write("_toc.yml", self.read("_toc.yml") + f"  - file: lectures/{name}\n")

    def use_real_package(self):
        shutil.copytree(ROOT / "ai4mat", self.root / "ai4mat", dirs_exist_ok=True)

    def files_that_mention(self, word):
        """By name or by content, among all that the tools write."""
        made = ("_build/html/**/*", "_build/executed/*", "**/*.ipynb")
        files = {f for pattern in made for f in self.root.glob(pattern) if f.is_file()}
        return sorted(
            file.relative_to(self.root).as_posix()
            for file in files
            if word.encode() in file.name.encode() + file.read_bytes()
        )

    def python(self, *arguments, succeeds=True, **variables):
        # Bytecode of a file edited within the same second would pass for current.
        usual = {ONLY_PAGES: "", "PYTHONUTF8": "1", "PYTHONDONTWRITEBYTECODE": "1"}
        code, output = forked.python(
            arguments, self.root, os.environ | usual | variables
        )
        assert (code == 0) == succeeds, output
        return output

    def command(self, *arguments, **options):
        return self.python("-m", "tools", *arguments, **options)


@pytest.fixture
def book(tmp_path):
    return SmallBook(tmp_path / "Übung für André")


@pytest.fixture(scope="module")
def shared_book(tmp_path_factory):
    return SmallBook(tmp_path_factory.mktemp("book") / "Übung für André")
