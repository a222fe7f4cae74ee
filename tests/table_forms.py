"""One table in the many forms in which people and machines save it."""

import csv
import io
from dataclasses import dataclass
from itertools import product

import openpyxl
import pytest
import xlwt


@dataclass(frozen=True)
class Table:
    """Its cells are text, floats, or None for an empty one."""

    headings: list
    units: list
    rows: list

    @property
    def numeric(self):
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(cell, float) for cell in cells) for cells in columns]

    def statistic(self, label, function):
        """The label goes under the first names, or else over the first numbers."""
        columns = zip(*self.rows, strict=True)
        row = [
            round(function([c for c in cells if c is not None]), 4) if numeric else None
            for cells, numeric in zip(columns, self.numeric, strict=True)
        ]
        row[self.numeric.index(False) if False in self.numeric else 0] = label
        return row


def mean(values):
    return sum(values) / len(values)


def with_headings(change):
    return lambda t: [list(map(change, t.headings, t.units)), *t.rows]


def reversed_columns(t):
    return [row[::-1] for row in [t.headings, *t.rows]]


def padded_names(t):
    pad = [[f" {c} " if isinstance(c, str) else c for c in row] for row in t.rows]
    return [t.headings, *pad]


def with_units(t):
    return [t.headings, t.units, *t.rows]


TITLE = [["Prüfbericht 7, Werk Süd"], []]
DETAILS = [
    ["Operator", "Müller"],
    ["Area", 50.0, "mm²"],
    ["Speed", 2.5],
    ["Date", "1.3.2024"],
]
LAYOUTS = {
    "plain": lambda t: [t.headings, *t.rows],
    "title": lambda t: [*TITLE, t.headings, *t.rows],
    "title without a gap": lambda t: [TITLE[0], t.headings, *t.rows],
    "details": lambda t: [*DETAILS, [], t.headings, *t.rows],
    "28 lines of details": lambda t: [*DETAILS * 7, *with_units(t)],
    "comments": lambda t: [
        ["# Exported: 2024-03-01"],
        ["# By: lab 2"],
        t.headings,
        *t.rows,
    ],
    "results above": lambda t: [
        ["E", "Rm"],
        ["GPa", "MPa"],
        [200.0, 378.0],
        [],
        *with_units(t),
    ],
    "units": with_units,
    "units in brackets": lambda t: [
        t.headings,
        [u and f"[{u}]" for u in t.units],
        *t.rows,
    ],
    "units in the headings": with_headings(lambda h, u: f"{h} ({u})" if u else h),
    "units after a slash": with_headings(lambda h, u: f"{h} / {u}" if u else h),
    "capitals": with_headings(lambda h, u: h.upper()),
    "spaces after headings": with_headings(lambda h, u: f"{h} "),
    "groups above the headings": lambda t: [["About", "Values"], t.headings, *t.rows],
    "spaces around names": padded_names,
    "empty rows": lambda t: [[], t.headings, [], *t.rows[:3], [], *t.rows[3:], [], []],
    "empty columns": lambda t: [
        [None, r[0], None, *r[1:], None] for r in [t.headings, *t.rows]
    ],
    "columns reversed": reversed_columns,
    "remarks": lambda t: [
        [*t.headings, "Remark"],
        *([*r, 'ok; 5" bar, cut'] for r in t.rows),
    ],
    "headings repeated": lambda t: [t.headings, *t.rows[:4], t.headings, *t.rows[4:]],
    "total": lambda t: [t.headings, *t.rows, t.statistic("Total", sum)],
    "mean and scatter": lambda t: [
        *with_units(t),
        [],
        t.statistic("Mittelwert", mean),
        t.statistic("Std. dev.", lambda values: max(values) / 9),
    ],
    "footnote": lambda t: [t.headings, *t.rows, [], ["Checked by A. B., 1 March"]],
}


def number(value, decimal=".", group=""):
    text = f"{value:,.10f}".rstrip("0").rstrip(".")
    return text.translate({ord(","): group, ord("."): decimal})


def text(separator, decimal=".", group="", encoding="utf-8", pad=False, **options):
    def save(rows, stem):
        stream, width = io.StringIO(), max(map(len, rows)) * pad
        writer = csv.writer(stream, delimiter=separator[0], **options)
        for row in rows:
            cells = [
                number(c, decimal, group) if isinstance(c, float) else c for c in row
            ]
            writer.writerow(cells + [None] * (width - len(row)))
        file = stem.with_suffix(".txt" if separator == "\t" else ".csv")
        file.write_bytes(stream.getvalue().encode(encoding))
        return file

    return save


def xlsx(rows, stem, cover=False, as_text=False):
    book = openpyxl.Workbook()
    if cover:
        for row in TITLE + DETAILS:
            book.active.append(row)
    sheet = book.create_sheet("Data")
    for row in rows:
        sheet.append(
            [number(c) if as_text and isinstance(c, float) else c for c in row]
        )
    book.save(stem.with_suffix(".xlsx"))
    return stem.with_suffix(".xlsx")


def xls(rows, stem):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(rows):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    book.save(stem.with_suffix(".xls"))
    return stem.with_suffix(".xls")


FILES = {
    "commas": text(",", lineterminator="\n"),
    "commas, Excel's UTF-8": text(",", encoding="utf-8-sig", pad=True),
    "commas, grouped": text(",", group=","),
    "commas, quoted decimal commas": text(",", ",", quoting=csv.QUOTE_ALL),
    "semicolons": text(";", lineterminator="\r"),
    "German": text(";", ",", ".", "cp1252", pad=True),
    "French": text(";", ",", "\N{NARROW NO-BREAK SPACE}"),
    "Swiss": text(";", ".", "’", "cp1252"),
    "tabs": text("\t"),
    "Unicode text": text("\t", ",", encoding="utf-16", pad=True),
    "bars": text("|"),
    "xlsx": xlsx,
    "xlsx with a cover": lambda rows, stem: xlsx(rows, stem, cover=True),
    "xlsx with numbers as text": lambda rows, stem: xlsx(rows, stem, as_text=True),
    "xls": xls,
    "text named xls": lambda rows, stem: text("\t")(rows, stem).replace(
        stem.with_suffix(".xls")
    ),
}


# Every fifth pairing holds each layout and each kind of file at least twice.
some_or_all = pytest.mark.parametrize(
    "every", [5, pytest.param(1, marks=pytest.mark.thorough)]
)


def forms(table, stem, every):
    """Pairings of a layout with a kind of file, under one name in turn."""
    for layout, kind in list(product(LAYOUTS, FILES))[::every]:
        file = FILES[kind](LAYOUTS[layout](table), stem)
        yield f"{layout}: {kind}", file
        file.unlink()
