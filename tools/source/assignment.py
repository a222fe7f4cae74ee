"""Read a page of homework/ into its tasks. docs/homework.md describes the form."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import groupby
from os.path import relpath
from pathlib import Path

from tools.files import HOMEWORK, LECTURES
from tools.problems import BookError
from tools.source.lecture import STUDENTS_ROLES, Cell, Lecture, bound_names, load

PRIVATE = HOMEWORK / "private"
TASK = re.compile(r"## (Task \d+): (.+)")
WRITTEN = re.compile(r"## (Written question): (.+)")
LIMITS = {"seconds": 60, "gigabytes": 3}  # unless the header gives others
ANSWER_PROMPT = "**Your answer.** Double-click this cell, and write below this line."


@dataclass(frozen=True)
class Task:
    name: str  # such as "Task 1"
    title: str
    cells: list[Cell]

    def of_role(self, role: str) -> list[Cell]:
        return [cell for cell in self.cells if cell.role == role]

    @property
    def solution(self) -> list[Cell]:
        return [cell for cell in self.of_role("code") if cell.in_solution]

    @property
    def tests(self) -> list[Cell]:
        return self.of_role("test")

    @property
    def points(self) -> int:
        return sum(test.options["points"] for test in self.tests)

    @cached_property
    def asks_for(self) -> set[str]:
        """The names that its starter sets and its solution sets again."""
        starter, solution = (
            {name for cell in cells for name in bound_names(cell.source)}
            for cells in (self.of_role("starter"), self.solution)
        )
        return starter & solution


@dataclass(frozen=True)
class Assignment:
    file: Path
    page: Lecture  # whose name is its path from lectures/

    @property
    def name(self) -> str:
        return self.file.stem

    @property
    def is_private(self) -> bool:
        return self.file.is_relative_to(PRIVATE)

    @property
    def notebook_file(self) -> Path:
        return self.file.with_suffix(".ipynb")

    @property
    def limits(self) -> dict[str, float]:
        return {key: self.page.header.get(key, usual) for key, usual in LIMITS.items()}

    @property
    def version(self) -> str:
        """It changes with the text and the code that students get."""
        cells = (cell.source for cell in self.handed_out)
        return sha256("\n".join(cells).encode()).hexdigest()[:6]

    @property
    def handed_out(self) -> list[Cell]:
        shown = (c for c in self.page.cells if c.role in ("prose", *STUDENTS_ROLES))
        return [cell for cell in shown if not cell.in_solution]

    @cached_property
    def tasks(self) -> list[Task]:
        sections = groupby(self.page.cells, key=lambda cell: cell.section)
        return [
            Task(heading[1], heading[2], list(cells))
            for section, cells in sections
            if (heading := TASK.fullmatch(section))
        ]

    @property
    def asks_for(self) -> set[str]:
        return {name for task in self.tasks for name in task.asks_for}

    @property
    def test_setup(self) -> list[Cell]:
        """The test cells outside of the tasks, which run before each test."""
        tests = (cell for cell in self.page.cells if cell.role == "test")
        return [cell for cell in tests if not TASK.fullmatch(cell.section)]

    @property
    def written(self) -> list[Cell]:
        return [cell for cell in self.page.cells if WRITTEN.fullmatch(cell.section)]

    @property
    def rubric(self) -> list[str]:
        """The items of the list under **Rubric**, which are a point each."""
        prose = (c for c in self.written if c.role == "prose" and not c.in_solution)
        listed = "\n".join(cell.source for cell in prose).partition("**Rubric")[2]
        first_list = re.search(r"(?m)(^[-*] .+\n*(^ +.*\n*)*)+", listed)
        return re.findall(r"(?m)^[-*] (.+)", first_list[0]) if first_list else []

    @property
    def solved(self) -> list[str]:
        """The code of a notebook with each task's solution below its starter."""
        cells = (c for c in self.page.code if c.role in ("code", "starter"))
        return [c.source for c in cells if not (c.in_solution and c in self.written)]

    @property
    def code_points(self) -> int:
        return sum(task.points for task in self.tasks)


def read_assignments() -> list[Assignment]:
    """A file without code, such as a README, is none."""
    found: dict[str, Assignment] = {}
    for file in (*sorted(HOMEWORK.glob("*.md")), *sorted(PRIVATE.glob("*.md"))):
        page = load(Path(relpath(file, LECTURES)).as_posix().removesuffix(".md"))
        if not page.code and not page.unreadable:
            continue
        if file.stem in found:
            raise BookError(
                f"homework/ and homework/private/ both hold {file.name}. Rename one."
            )
        found[file.stem] = Assignment(file, page)
    return list(found.values())
