"""Measure the speed-ups that docs/performance.md reports, each side by side."""

import gc
import json
import os
import shutil
from collections.abc import Callable
from contextlib import chdir, redirect_stdout
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any

import numpy as np
import pandas as pd

from tools.commands.programs import build_quietly
from tools.commands.serve import Rebuilder
from tools.files import BUILD, LECTURES, write_whole
from tools.grade import sandbox
from tools.grade.classes import Grader, cores
from tools.problems import BookError
from tools.run import cache
from tools.run.kernel import ONE_THREAD, kernel_environment, run_kernel, working_folder
from tools.source.contents import Book
from tools.source.lecture import load

Page = dict[str, Any]  # a lecture's variables
_edits = count()


def week7_up_to_its_loop() -> Page:
    """The plain loop is the lecture's own, so that the two cannot drift apart."""
    page: Page = {}
    for cell in load("week07_overfitting").code:
        if "train" not in page and cell.role == "code" and "alt" not in cell.options:
            exec(cell.source, page)
    return page


def _four_runs(page: Page, helper: bool) -> None:
    runs = [(build, 0.0) for build in page["builders"].values()]
    for build, decay in [*runs, (page["builders"]["large"], 1e-4)]:
        if helper:
            page["fit"](build(), page["train_set"], page["val_set"], weight_decay=decay)
        else:
            page["train"](build, weight_decay=decay)


def _five_seeds(page: Page, helper: bool) -> None:
    for build in page["builders"].values():
        if helper:
            models = [build() for _ in range(5)]
            page["fit_many"](models, page["train_set"], page["val_set"])
        else:
            for seed in range(5):
                page["SEED"] = seed
                page["train"](build)


def _load_frames(ours: bool) -> None:
    """mdsdata gets one simulation at a time, since all at once take it several GB."""
    if ours:
        import_module("ai4mat.datasets").CahnHilliardDataset()
    else:
        for simulation in range(18):
            import_module("mdsdata").load_CahnHilliard(simulation)


def _table_recipe(rows: int, times: int) -> None:
    """The whole page, with as many candidates as a tenth of its rows."""
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.uniform(size=(rows * 11 // 10, 8)), None, [*"abcdefgh"])
    table["y"] = 3 * table["a"] * table["b"] + random.normal(0, 0.2, len(table))
    first, *cells = load("own_table").given
    page: Page = {}
    exec(first.source, page)
    page |= dict.fromkeys(["TEXTS", "GROUP", "EMPTY_IS_ZERO", "LOGARITHM"], [])
    page |= {"FILE": "old.csv", "CANDIDATES": "new.csv"}
    page |= {"TARGET": "y", "NUMBERS": [*"abcdefgh"]}
    with TemporaryDirectory() as folder, chdir(folder), redirect_stdout(None):
        table[:rows].to_csv("old.csv", index=False)
        table[rows:].to_csv("new.csv", index=False)
        for cell in cells * times:
            exec(cell.source.replace("plt.show()", "plt.close()"), page)


def _cold_build() -> None:
    shutil.rmtree(cache.CACHE, ignore_errors=True)
    build_quietly()


def _pages_in_turn() -> None:
    """Each kernel has all cores. The build then finds the cold build's outputs."""
    for lecture in Book.read().lectures:
        run_kernel(lecture, **dict.fromkeys(ONE_THREAD, str(os.cpu_count())))
    build_quietly()


def _save_under_serve(rebuild: Rebuilder) -> None:
    file = LECTURES / "week07_overfitting.md"
    original = file.read_bytes()
    try:
        file.write_bytes(original + f"\nEdited {'again ' * next(_edits)}.\n".encode())
        rebuild([file])
    finally:
        file.write_bytes(original)
    if not rebuild.succeeded:
        raise BookError("The build failed, so it was not measured.")


def _grade_class(together: bool) -> None:
    """Eighty right notebooks, on all cores or one after another."""
    assignment = Book.read().assignments[0]
    with working_folder(assignment.page) as data:
        box = sandbox.choose(Path(data), assignment.limits["gigabytes"])
        with TemporaryDirectory() as store:
            notebooks = dict.fromkeys(range(80), assignment.solved)
            grader = Grader(assignment, box, Path(store))
            for _, result in grader.mark_all(notebooks, cores() if together else 1):
                if result.points(*assignment.tasks) != assignment.code_points:
                    raise BookError("The solution lost points, so it was not measured.")


def bench(rounds: int, only: list[str]) -> None:
    os.environ.update(kernel_environment())
    page = week7_up_to_its_loop()
    page["train"](page["builders"]["linear"], epochs=1)  # an optimizer imports a lot
    rebuild = Rebuilder()
    contests: dict[str, tuple[Callable[[], None], Callable[[], None]]] = {
        "fit": (partial(_four_runs, page, True), partial(_four_runs, page, False)),
        "seeds": (partial(_five_seeds, page, True), partial(_five_seeds, page, False)),
        "frames": (partial(_load_frames, True), partial(_load_frames, False)),
        "rows": (partial(_table_recipe, 10_000, 1), partial(_table_recipe, 1000, 12)),
        "cold_build": (_cold_build, _pages_in_turn),
        "prose_edit": (partial(_save_under_serve, rebuild), build_quietly),
        "grade": (partial(_grade_class, True), partial(_grade_class, False)),
    }
    medians = {}
    for key in only:
        ratios = []
        for _ in range(rounds):
            if key == "prose_edit":
                rebuild()  # as when serve starts
            fast, plain = (timeit(work, gc.enable, number=1) for work in contests[key])
            ratios.append(plain / fast)
            print(f"{key}: {plain:.1f} s / {fast:.1f} s = {ratios[-1]:.2f}", flush=True)
        medians[key] = round(median(ratios), 2)
    rebuild.close()
    write_whole(BUILD / "bench.json", json.dumps(medians, indent=2) + "\n")
    print(f"Median speed-ups on {os.cpu_count()} cores: {medians}")
