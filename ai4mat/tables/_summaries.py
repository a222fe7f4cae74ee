"""Tell a row of totals or means from a sample, by its name and by its numbers."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ai4mat.tables._headings import name_shapes
from ai4mat.tables._numbers import GAP, Cells, Column, Mask

_MEAN = (
    r"(?:sub-?)?totals?|sum|means?|averages?|avg|(?:zwischen|gesamt)?summe|gesamt"
    r"|mittel(?:werte?)?|durchschnitt|(?:gesamt)?ergebnis|moyenne|somme|promedio"
    r"|totale|suma|x̄"
)
_OTHER = (
    r"median|min(?:imum)?|max(?:imum)?|count|range|var(?:iance)?|s\.?d|sem|co?v|rsd"
    r"|st(?:an)?d(?:ard)?\.? ?(?:dev\w*|err\w*|abw\w*)?|stdev\S*|stabw\S*|écart.type"
    r"|error|(?:95 ?% )?ci|n|s|σ|ν"
)
_LABEL = re.compile(
    rf"(?:(?P<mean>(?:(?:grand|overall|column) )?(?:{_MEAN}))"
    r"(?: values?| (?:of|for|±) .+)?"
    rf"|(?P<other>{_OTHER})(?: value| ?%)?"
    rf"|.*\b(?:{_MEAN})(?!\w).*?)[.:]? ?(?:\(.*\))?:?",
    re.IGNORECASE,
)
# What a standard or a data sheet demands. "Spec. 3" is a specimen.
_LIMIT = re.compile(
    r"(?:(?:min|max|lower|upper)\w*\.? )?"
    r"(?:spec(?:ification|ified)?|limits?|nominal|target|required|requirement"
    r"|tolerance|[lu]sl|soll(?:wert)?|vorgabe|grenzwert|toleranz)\.?"
    r"(?: (?:min|max|limit|value)\w*\.?)? ?(?:\(.*\))?:?",
    re.IGNORECASE,
)
_TAIL = 12  # the last rows, in which a name may be that of a statistic unknown to us


def summary_rows(cells: Cells, named: Mask) -> tuple[Mask, Mask]:
    """The rows that sum up others, and those that may. `named` has samples' names."""
    judge = _Judge(cells, named)
    count = len(cells.kind)
    for row in sorted({*judge.blocks, *range(max(0, count - _TAIL), count)}):
        if row in judge.labels or judge.has_numbers[row]:
            judge.is_summary[row], judge.is_unsure[row] = judge.verdict(row)
    for row, limit in _matches(judge.words, _LIMIT).items():
        if judge.uses[limit.string] == 1:  # a name that recurs is a kind of sample
            judge.is_unsure[row] |= judge.has_numbers[row]
    return judge.is_summary, judge.is_unsure & ~judge.is_summary


class _Judge:
    """Goes down the rows. A verdict is a pair: is a summary, and may be one."""

    def __init__(self, cells: Cells, named: Mask) -> None:
        self.cells, self.named, self.words = cells, named, _first_words(cells)
        self.labels = _matches(self.words, _LABEL)
        self.uses = Counter(self.words.values())
        self.is_summary, self.is_unsure = np.zeros((2, len(cells.kind)), dtype=bool)
        self.has_numbers = cells.is_number.any(axis=1)
        first = cells.is_filled.any(axis=0).argmax()
        names = cells.kind[:, named] if named.any() else cells.kind[:, [first]]
        self.nameless = self.has_numbers & (names <= GAP).all(axis=1)

        # Each suspect row, with the rows between it and the one before
        marked = sorted({*self.labels, *np.flatnonzero(self.nameless).tolist()})
        pairs = pairwise([-1, *marked])
        self.blocks = {row: cells[above + 1 : row] for above, row in pairs}
        others = {row for row, label in self.labels.items() if label["other"]}
        self.last_mean = max(set(marked) - others, default=-1)
        unmarked = np.setdiff1d(np.flatnonzero(self.has_numbers), marked)
        self.last_sample = unmarked.max(initial=-1)
        # "Average" may be a grade, so each row of that name must be its block's mean.
        self.grades = {
            label.string
            for row, label in self.labels.items()
            if row not in others and self.uses[label.string] > 1
            if not _fits(cells[row], self.blocks[row])
        }

    def verdict(self, row: int) -> tuple[bool, bool]:
        cells, named, label = self.cells, self.named, self.labels.get(row)
        groups = [self.blocks.get(row, cells[:0])]
        if row == 0:
            groups.append(cells[1:])
        elif row >= len(cells.kind) - _TAIL:
            groups.append(cells[np.flatnonzero(~self.is_summary[:row])])
        names = len(set(cells.typed[row, named & (cells.kind[row] > GAP)]))
        lacks_names = names < max(2, named.sum())
        follows = row > 1 and bool(self.is_summary[row - 1] or self.is_unsure[row - 1])
        if label is None and self.nameless[row]:
            return follows or any(_chance(cells[row], g) < 0.1 for g in groups), False
        if label is None:
            return self._unknown_name(row, groups[-1], follows and lacks_names)

        # Where a sample has one name, the row's other cells do not give it away.
        is_plain = lacks_names and len(label.string) > 1
        is_bare = is_plain and named.sum() != 1
        recurs = self.uses[label.string] > 1
        is_single = is_plain and not recurs
        is_last = bool(row > self.last_sample)
        fitting = (_fits(cells[row], group, bool(label["other"])) for group in groups)
        if label["other"]:  # "Max" may be a person
            fits = is_single and len(groups) > 1 and any(fitting)
            return follows or fits or (is_last and is_bare), is_single and is_last
        is_sure = bool(label["mean"]) and (is_bare or is_single and is_last)
        # The rows of a name that recurs were compared when the grades were found.
        fits = label.string not in self.grades if recurs else any(fitting)
        return fits or is_sure, is_single and bool(label["mean"])

    def _unknown_name(self, row: int, above: Cells, follows: bool) -> tuple[bool, bool]:
        own = self.cells[row]
        shapes = name_shapes(self.cells[[row]], self.named)
        if shapes & name_shapes(above[-500:], self.named):
            return False, False
        mean = self.labels.get(self.last_mean)
        in_blocks = mean is not None and self.uses[mean.string] > 1
        if follows and row > self.last_mean and not in_blocks:
            return _fits(own, above, spread=True), True
        below = row + 1 + np.flatnonzero(self.has_numbers[row + 1 :])
        if not all(_fits(self.cells[i], above, spread=True) for i in below):
            return False, False
        chance = _chance(own, above)
        return chance < 1e-4, chance < 0.02 and bool(shapes)


def _first_words(cells: Cells) -> dict[int, str]:
    """Of each row that has any. Later words are remarks."""
    rows = np.flatnonzero(cells.is_word.any(axis=1))
    words = cells.typed[rows, cells.is_word[rows].argmax(axis=1)]
    return dict(zip(rows.tolist(), words, strict=True))


def _matches(
    words: dict[int, str], pattern: re.Pattern[str]
) -> dict[int, re.Match[str]]:
    found = {w: pattern.fullmatch(w) for w in set(words.values()) if len(w) < 60}
    return {row: match for row, word in words.items() if (match := found.get(word))}


def _numbers(row: Cells, others: Cells) -> Iterator[tuple[Column, Column]]:
    """With either decimal mark, in the columns that can be compared."""
    if (columns := row.is_number & (others.is_number.sum(axis=0) > 1)).any():
        for mark in ".,":
            yield row.read_with(mark)[columns], others.read_with(mark)[:, columns]


def _rounding(values: Column) -> Column:
    """Half a unit of each value's last digit."""
    decimals = [len(f"{v:.9f}".rstrip("0").partition(".")[2]) for v in values]
    return np.asarray(0.501 / 10.0 ** np.array(decimals))


def _fits(row: Cells, others: Cells, spread: bool = False) -> bool:
    """Whether it is the others' sum or mean, or with `spread` any statistic."""
    for own, block in _numbers(row, others):
        total, count = np.nansum(block, axis=0), np.isfinite(block).sum(axis=0)
        found = [total, total / count]
        if spread:
            scatter = np.nanstd(block, axis=0, ddof=1)
            found += [count, scatter, np.nanstd(block, axis=0), scatter / count**0.5]
            found += list(np.nanquantile(block, [0, 0.25, 0.5, 0.75, 1], axis=0))
        fits = np.abs(own - found) <= np.maximum(_rounding(own), 0.005 * np.abs(own))
        if fits.all(axis=1).any() or fits[:2].any(axis=0).all():
            return True
    return False


def _chance(row: Cells, others: Cells) -> float:
    """If it matches the sums or means to its last digit: how likely is that by luck?"""
    for own, block in _numbers(row, others):
        found = [np.nansum(block, axis=0), np.nanmean(block, axis=0)]
        rounding = _rounding(own)
        if len(block) > 2 and (np.abs(own - found) <= rounding).any(axis=0).all():
            scale = np.maximum(np.nanstd(block, axis=0), np.abs(own - found[1]))
            return float(np.prod(rounding / scale.clip(rounding)))
    return 1
