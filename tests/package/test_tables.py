"""A table is read rightly, or refused with the line and the keyword that settles it."""

import re
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from sizes import thorough
from table_forms import FILES, LAYOUTS, Table, xlsx

from ai4mat.tables import column, files_in, labels, read, summary, unit, write

nan = np.nan
RM = [1480, 1510, 1525, 1490, 1545, 1470]
SAMPLES = "".join(f"A{i},0.{i + 1}5,{rm}\n" for i, rm in enumerate(RM))
PLAIN = "name,C,Rm\n" + SAMPLES


@pytest.fixture
def typed(tmp_path):
    def typed(text, encoding="utf-8", **keywords):
        (tmp_path / "lab.csv").write_bytes(text.encode(encoding))
        return read(tmp_path / "lab.csv", **keywords)

    return typed


def values(table, name):
    return pytest.approx(column(table, name, gaps=True).tolist(), nan_ok=True)


@pytest.mark.parametrize("examples", [100, thorough(400)])
def test_a_drawn_table_is_right_or_refused(tmp_path, examples):
    @settings(max_examples=examples, derandomize=True, database=None, deadline=None)
    @given(
        layout=st.sampled_from(list(LAYOUTS)),
        kind=st.sampled_from(list(FILES)),
        count=st.integers(5, 40),
        scales=st.lists(
            st.sampled_from([0.01, 1, 80, 2000, -50]), min_size=1, max_size=4
        ),
        digits=st.integers(0, 4),
        has_names=st.booleans(),
    )
    def check(layout, kind, count, scales, digits, has_names):
        numbers = np.random.default_rng(count).uniform(0.5, 2, (count, len(scales)))
        numbers = (numbers * scales).round(digits) + 0
        names = [f"x{i}" for i in range(len(scales))]
        rows = [
            [f"melt {i}"] * has_names + row for i, row in enumerate(numbers.tolist())
        ]
        units = [""] * has_names + ["MPa"] * len(names)
        table = Table(["melt"] * has_names + names, units, rows)
        if len(table.headings) == 1:
            return
        file = FILES[kind](LAYOUTS[layout](table), tmp_path / "t")
        try:
            found = read(file)
            found = np.transpose([column(found, name) for name in names])
        except ValueError as refusal:
            assert re.search("keyword (decimal|headings|sheet)=", str(refusal))
        else:
            assert found == pytest.approx(numbers)

    check()


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("a;b\nx;0.35\ny;1.234\n", [0.35, 1.234]),
        ("a;b\nx;0,35\ny;0.4\n", [0.35, 0.4]),
        ("a;b\n0,5;1.234\n0,6;987\n", [1234, 987]),
        ("a;b\n0,5;1,234\n0,6;2,345\n", [1.234, 2.345]),
        ("a;b\n1;1.234.567\n2;1.234\n", [1234567, 1234]),
        ('a,b\n0.5,"1,234"\n0.6,987\n', [1234, 987]),
        ("a,b\n1,1.234\n2,2.345\n", [1.234, 2.345]),
        ("a,b\n1,−3.5\n2,+1.5E-005\n3,.5\n", [-3.5, 1.5e-5, 0.5]),
        ("a,b\nx,12 MPa\ny,13.5 MPa\n", [12, 13.5]),
        ("a,b\nx,12%\ny,n/a\nz,---\nw,#DIV/0!\n", [12, nan, nan, nan]),
        ("sep=;\na;b\n1;2,5\n2;3,5\n", [2.5, 3.5]),
        ("a, b\n1, 2.5\n2, 3.5", [2.5, 3.5]),
        ("a;b\n1;2,5;\n2;3,5;\n", [2.5, 3.5]),
        ("# a b\n1.0e+00 2.5e+00\n2.0e+00 3.5e+00\n", [2.5, 3.5]),
        ("Test 7\n\n a (s)  b (kN)\n  1,0   2,5\n 12,0  13,5\n", [2.5, 13.5]),
        ("state      b\nas cast    2.5\nas rolled  3.5\n", [2.5, 3.5]),
        ("| a | b |\n|---|---|\n| x | 2.5 |\n| y | 3.5 |\n", [2.5, 3.5]),
        ("a  c  b\nS1  0,51  930,8\nS2  0,86  12,5\n", [930.8, 12.5]),
        ('"a" "b"\n"1" "x" 2.5\n"2" "y" 3.5\n', [2.5, 3.5]),
        (
            "Block\t\t1 s\na\tb\n1\t2\n2\t5\n\nBlock\t\t9 s\na\tb\n3\t6\n4\t9\n",
            [2, 5, 6, 9],
        ),
        ("Readings\nb\n2.5\n3.5\n", [2.5, 3.5]),
        ('a,b,c\nx,2.5,"two\nlines"\ny,3.5,\n', [2.5, 3.5]),
        ("a,b,c\nx,2.5,1\ny,3.5\n", [2.5, 3.5]),
        ("name;both;;d\n;a;b;\nx;1;2;3\ny;4;5;6\n", [2, 5]),
        ("a;b\n1;2\n2;4\n3;7\nOperator;Müller\nRm;512\n", [2, 4, 7]),
    ],
)
def test_needs_no_keyword(typed, text, wanted):
    assert values(typed(text), "b") == wanted


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["geprüft", "Ø 5 µm, 20 °C", "é", "Åß€–’"])
def test_every_encoding_keeps_the_letters(typed, encoding, name):
    assert labels(typed(f"a;b\n{name};1\n", encoding), "a") == [name]


@pytest.mark.parametrize(
    ("text", "told", "keywords", "wanted"),
    [
        ("a;b\nx;1,234\n", "line 2.*'1,234'.*decimal=','", {"decimal": ","}, [1.234]),
        ('a,b\nx,"1,234"\n', "decimal='.' if that is 1234", {"decimal": "."}, [1234]),
        ("a\tb\n1.10\t1,234\n", "'1,234'", {"decimal": ","}, [1.234]),
        ("a;b\n0.5;1,234\n", "'1,234'", {"decimal": ","}, [1.234]),
        (
            "a,b\nx,31\ny,35\nz,29\nSD,36\n",
            r"line 5.*keep=\[5\]",
            {"keep": [5]},
            [31, 35, 29, 36],
        ),
        (
            "a,b\nx,310\ny,395\nz,291\nMW,332\n",
            r"line 5.*skip=\[5\]",
            {"skip": [5]},
            [310, 395, 291],
        ),
        (
            "a,b\nx,31\ny,35\nMean,33\n±,9\n",
            r"line 5.*skip=\[5\]",
            {"skip": [5]},
            [31, 35],
        ),
        ("a;b\nx;1.234\ny;987\n", "'1.234'", {"decimal": ","}, [1234, 987]),
        ("a;b\nx;7,9\ny;7.812\n", "line 3", {"decimal": "."}, [7.9, 7.812]),
        (
            "a,b\nx,5\ny,n.b.\nz,6\n",
            r"line 3.*missing=\['n.b.'\]",
            {"missing": ["n.b."]},
            [5, nan, 6],
        ),
        (
            "a,b\nx,5\ny,999\nz,6\n",
            r"line 3.*real=\[999\]",
            {"real": [999]},
            [5, 999, 6],
        ),
        (
            "b\n2,5\n3,5\n",
            "line 2 has 2 cells.*separator=",
            {"separator": ";"},
            [2.5, 3.5],
        ),
        (
            "a,b\n1,2\n3,4\n\nc,b\n5,6\n7,8\n",
            "headings=1 or headings=5",
            {"headings": 5},
            [6, 8],
        ),
        ("a,b\n1,2\n3,4\n\nc,b\n5,6\n7,8\n", "several tables", {"headings": 1}, [2, 4]),
    ],
)
def test_an_ambiguity_is_settled_by_one_keyword(typed, text, told, keywords, wanted):
    with pytest.raises(ValueError, match=told):
        column(typed(text), "b")
    assert values(typed(text, **keywords), "b") == wanted


@pytest.mark.parametrize(
    "name", ["Spec. min", "Specification (max)", "Upper limit", "Nominal", "Sollwert:"]
)
@pytest.mark.parametrize("line", [2, 5])
def test_a_specified_value_is_not_taken_for_a_sample(typed, name, line):
    lines = ["a,b", "x,31", "y,35", "z,29"]
    lines.insert(line - 1, f"{name},20")
    text = "\n".join(lines)
    with pytest.raises(ValueError, match=rf"skip=\[{line}\]"):
        typed(text)
    assert values(typed(text, skip=[line]), "b") == [31, 35, 29]
    assert len(typed(text, keep=[line])) == 4


@pytest.mark.parametrize(
    "names", [("Spec. 1", "Spec. 2", "Spec. 3"), ("nominal", "rich", "nominal")]
)
def test_a_sample_may_have_a_name_like_a_specification(typed, names):
    assert values(typed("a,b\n{},31\n{},35\n{},29".format(*names)), "b") == [31, 35, 29]


def test_the_decimal_keyword_changes_no_number_that_is_clear(typed):
    assert values(typed("a;b\nx;0.35\ny;12.5\n", decimal=","), "b") == [0.35, 12.5]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (PLAIN.replace("0.35", "0,35"), "line 4 has 4 cells"),
        ("a,b,note\n1,2,\n2,3,5,\n3,4,ok\n", "line 3 has 4 cells"),
        ("a b Rm\n1 2 3\n4 6\n7 8 9\n", "line 3 has 2 cells"),
        (PLAIN.replace("A2", '"').replace("A4", '"'), "line 4, a quotation mark"),
        (PLAIN.replace("A2", '"A2'), "line 4, a quotation mark"),
        (SAMPLES, "No headings"),
        ("name,C,Rm\n", "No headings with rows"),
        ("", "No headings"),
        (PLAIN.replace("1480", "<1500"), "line 2.*'<1500'.*bare number"),
        (PLAIN.replace("1470", "1.47 GPa"), "line 7.*'1.47 GPa'"),
        (PLAIN.replace("1470", "10³"), "line 7.*'10³'"),
        (PLAIN.replace("0.15,1480", "broken,slipped"), "line 2.*'slipped'"),
        (PLAIN.replace("0.45,1490", "broken,slipped"), "line 5.*'slipped'"),
        (
            "name,Rm\ncopper,200\niron,300\nzinc,lost\ntin,20\nlead,9\ngold,99\n",
            "line 4.*'lost'",
        ),
        ("C,Rm\n1,2\nOVER,OVER\n3,4\n5,6\n7,x9\n", "line 6.*'x9'"),
        ("name,Rm\nx,1 GPa\ny,900 MPa\n", "line 3.*'900 MPa'"),
        (PLAIN.replace("C,", "Rm,"), "Several columns are called 'Rm'"),
        (PLAIN.replace("Rm", "UTS"), r"no column 'Rm', only \['name', 'C', 'UTS'\]"),
    ],
)
def test_a_faulty_file_names_its_line(typed, text, told):
    with pytest.raises(ValueError, match=told):
        column(typed(text), "Rm")


@pytest.mark.parametrize(
    "last",
    [
        "Total,2.4,9020",
        "Mean,0.4,1503",
        "MEAN VALUE:,,1234",
        "Average (n=6),0.4,1503.3\nSD,0.19,28\nMin,0.15,1470\nMax,0.65,1545",
        "Mean ± SD,0.4 ± 0.2,1503 ± 28",
        "Median,0.4,1500",
        "All alloys mean,0.4,1503",
        ",2.4,9020",
        ",,1503.33",
        "Yhteensä,2.4,9020",
        "Mean,0.4,1503\nσ,0.19,28\nCoV %,47,1.9\n95% CI,0.2,30",
        "Mean,0.4,1503\nspridning,0.19,28.6",
        "count,6,6\nmean,0.4,1503.33\nstd,0.187,28.6\nmin,0.15,1470\n50%,0.4,1500",
        ",0.4,1503\n,0.19,28",
        "\nTotal,2.4,9020\n\nChecked,by,Müller",
    ],
)
def test_a_summary_is_left_out_and_said(typed, last):
    table = typed(PLAIN + last)
    assert values(table, "Rm") == RM
    assert re.search(r"left out line [89], a summary", summary(table))


def test_summaries_above_and_between_the_samples_are_left_out(typed):
    text = "name,Rm\nA1,10\nA2,14\nMean,12\nB1,20\nB2,26\nMean,23\nSD,3\nC1,7\n"
    assert values(typed(text), "Rm") == [10, 14, 20, 26, 7]
    text = "name,Rm\nA,100\nB,140\nC,126\n,122\nD,200\nE,260\nF,290\n,250\n"
    assert values(typed(text), "Rm") == [100, 140, 126, 200, 260, 290]
    assert values(typed("name,C,Rm\nTotal,2.4,9020\n" + SAMPLES), "Rm") == RM


@pytest.mark.parametrize(
    "text",
    [
        "grade,Rm\ngood,10\naverage,30\npoor,14\ngood,11\naverage,50\n",
        "name,melt,Rm\nAda,a,10\nBo,b,30\nAda,c,14\nBo,d,11\nMax,e,50\n",
        "name,Rm\nMax,10\nBo,30\nAda,14\nBo,11\nMax,50\n",
        "time,Rm\n1 min,10\n2 min,30\nSD-1,14\nS,11\n10 min,50\n",
        "medium,Rm\nAir,10\nWater,30\nOil,14\nMedia A,11\nMean Creek,50\n",
        "element,Rm\nC,10\nO,30\nP,14\nN,11\nS,50\nMean,23\n",
        "element,Rm\nC,10\nO,30\nP,14\nS,11\nN,50\n",
        "name,Rm\nA,10\nB,30\n\nC,14\nD,11\n\nE,50\n",
    ],
)
def test_a_sample_with_a_like_name_stays(typed, text):
    assert values(typed(text), "Rm") == [10, 30, 14, 11, 50]


@pytest.mark.parametrize("code", ["-999", "-999.0", "9999", "999", "-1", "9.9e37"])
def test_a_code_stops_and_can_mean_not_measured(typed, code):
    text = re.sub("1510|1490|1470", code, PLAIN)
    with pytest.raises(ValueError, match=r"'Rm'.*lines 3, 5, 7.*missing=\[") as stop:
        typed(text)
    offered = float(re.search(r"missing=\[(.*?)\]", str(stop.value))[1])
    assert values(typed(text, missing=[offered]), "Rm") == [
        1480,
        nan,
        1525,
        nan,
        1545,
        nan,
    ]


@pytest.mark.parametrize(
    "numbers",
    [[950, 999, 1020], [999, 1010, 1012], [-1, 1, 1], [-1, 25, 900], [-99, -60, 20]],
)
def test_a_value_among_its_like_is_no_code(typed, numbers):
    assert values(typed("a,b\n" + "".join(f"x,{n}\n" for n in numbers)), "b") == numbers


@pytest.mark.parametrize(
    "names",
    [
        ["None", "NA", "null"],
        ["1.10", "1.20", "1.3"],
        ["1.1", "1.10", "2"],
        ["007", "8", "1E5"],
    ],
)
def test_names_stay_as_typed_in_any_selection_of_rows(typed, names):
    table = typed("batch,Rm\n" + "".join(f"{name},5\n" for name in names))
    assert labels(table, "batch") == names
    assert labels(table[::-1].reset_index(drop=True), "batch") == names[::-1]


def test_each_further_code_is_offered_with_the_earlier_ones(typed):
    text = PLAIN.replace("0.35", "-1").replace("1470", "-999")
    with pytest.raises(ValueError, match=r"line 4.*missing=\[-999, -1\]"):
        typed(text, missing=[-999])


def test_units_tell_columns_of_one_name_apart(typed):
    table = typed("F,e,e\nN,mm,%\n1,2,3\n4,5,6\n")
    assert (values(table, "e (%)"), unit(table, "F")) == ([3, 6], "N")


def test_numbers_are_floats_for_pandas_too(typed):
    assert typed(PLAIN)["Rm"].mean() == pytest.approx(np.mean(RM))


def test_a_heading_is_found_whatever_its_spaces_case_and_unit(typed):
    table = typed(" Co ;CO;Force (kN);stress_MPa;Pixel Size / µm\n1;2;3;4;5\n")
    names = ["Co", "CO ", "force", "FORCE (KN)", "Stress", "pixel_size"]
    assert [column(table, name)[0] for name in names] == [1, 2, 3, 3, 4, 5]
    assert [unit(table, name) for name in names] == ["", "", "kN", "kN", "MPa", "µm"]
    with pytest.raises(ValueError, match=r"\['Co', 'CO'\]. Give one exactly"):
        column(table, "co")
    with pytest.raises(ValueError, match="no column"):
        column(table, "Force (N)")


def test_the_summary_shows_the_units_and_what_is_left_out(typed):
    table = typed("Lab 2\nname,C,Rm\n,%,[MPa]\n" + SAMPLES.replace("1510", "n/a"))
    assert summary(table).splitlines() == [
        "lab.csv (commas): 6 rows",
        "  columns: name, C [%], Rm [MPa]",
        "  left out line 1, above the table: Lab 2",
        "  left out line 3, units: % | [MPa]",
        "  Rm: read as not measured: n/a",
    ]


def test_a_table_from_pandas_still_works():
    table = pd.DataFrame({"F ": [1, 2], "s": [" a", None], "e": [1, 2], "e.1": [3, 4]})
    assert (values(table, "f"), labels(table, "s", gaps=True)) == ([1, 2], ["a", ""])
    with pytest.raises(ValueError, match="Several columns are called 'e'"):
        column(table, "e")


CHROMIUM = [
    ["name", "Cr"],
    ["a", 12.7],
    ["b"],
    ["c"],
    ["d", "#DIV/0!"],
    ["e"],
    ["f", "-"],
]


def merged_xlsx(folder):
    book = openpyxl.load_workbook(xlsx(CHROMIUM, folder / "t"))
    book["Data"].merge_cells("B2:B4")
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def merged_xls(folder):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for i, row in enumerate(CHROMIUM):
        sheet.write(i, 0, row[0])
    sheet.write(0, 1, "Cr")
    sheet.write_merge(1, 3, 1, 1, 12.7)
    sheet.row(4).set_cell_error(1, 0x07)
    book.save(folder / "t.xls")
    return folder / "t.xls"


def repeated_csv(folder):
    text = "name,Cr\na,12.7\nb,12.7\nc,12.7\nd,#DIV/0!\ne,\nf,–\n"
    (folder / "t.csv").write_text(text, "utf-8")
    return folder / "t.csv"


@pytest.mark.parametrize("save", [merged_xlsx, merged_xls, repeated_csv])
def test_only_an_empty_cell_is_zero(tmp_path, save):
    table = read(save(tmp_path), empty_is_zero=["cr"])
    assert values(table, "Cr") == [12.7, 12.7, 12.7, nan, 0, 0]


def test_a_formula_without_a_result_is_not_zero(tmp_path):
    file = xlsx([["name", "Cr"], ["a", 1], ["b", "=B2*2"], ["c", 3]], tmp_path / "t")
    with pytest.raises(ValueError, match="row 3.*'=B2\\*2'.*save it"):
        read(file, empty_is_zero=["Cr"])


def test_a_workbooks_formats_keep_their_meaning(tmp_path):
    book = openpyxl.load_workbook(
        xlsx([["id", "strain (%)"], [7, 0.01234]], tmp_path / "t")
    )
    book["Data"]["A2"].number_format, book["Data"]["B2"].number_format = "000", "0.0%"
    book.save(tmp_path / "t.xlsx")
    table = read(tmp_path / "t.xlsx")
    assert (labels(table, "id"), values(table, "strain")) == (["007"], [1.234])


def test_two_sheets_of_data_need_a_name(tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as book:
        for name, rows in [("May", 200), ("June", 3)]:
            table = pd.DataFrame({name: range(rows), "Rm": rows})
            table.to_excel(book, sheet_name=name, index=False)
    with pytest.raises(ValueError, match="sheet='May' or sheet='June'"):
        read(tmp_path / "t.xlsx")
    with pytest.raises(ValueError, match="one of 'May', 'June', not 'July'"):
        read(tmp_path / "t.xlsx", sheet="July")
    assert values(read(tmp_path / "t.xlsx", sheet="June"), "Rm") == [3, 3, 3]


def test_what_is_no_table_is_refused_by_name(tmp_path):
    whole = xlsx(CHROMIUM, tmp_path / "t").read_bytes()
    old = merged_xls(tmp_path).read_bytes()
    noise = np.random.default_rng(0).bytes(5000)
    for content in (whole[:900], old[:900], old[:-2000], noise, b"\0" * 99):
        (tmp_path / "bad.xlsx").write_bytes(content)
        with pytest.raises(ValueError, match="bad.xlsx: .*Save it as 'CSV"):
            read(tmp_path / "bad.xlsx")
    with pytest.raises(ValueError, match="no file .*T.csv.* holds bad.xlsx, t.xls"):
        read(tmp_path / "T.csv")


def test_a_file_past_a_limit_is_refused(tmp_path, typed):
    with (tmp_path / "big.csv").open("wb") as big:
        big.truncate(251_000_000)
    with zipfile.ZipFile(
        xlsx(CHROMIUM, tmp_path / "big"), "a", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as book:
        book.write(tmp_path / "big.csv", "xl/worksheets/sheet9.xml")
    for name in ("big.csv", "big.xlsx"):
        with pytest.raises(ValueError, match="251 MB, and the limit is 250"):
            read(tmp_path / name)
    with pytest.raises(ValueError, match="limit is 20,000,000 cells"):
        typed("," * 9999 + "\n" + "1,2\n" * 9999)


def test_too_many_cells_are_refused_before_the_lines_below_are_split(typed):
    unclosed = '"1,2\n' + "1,2\n" * 9999  # an error of its own, if it is reached
    with pytest.raises(ValueError, match="limit is 20,000,000 cells"):
        typed("," * 9999 + "\n" + unclosed)


@pytest.mark.parametrize(
    "form",
    [
        "Specimen,A1\nstrain,stress\n{}",
        "strain,stress\nstrain,MPa\n{}",
        "```csv\nstrain,stress\n{}```\n",
        "strain,stress\n======,======\n{}======\n",
    ],
)
def test_two_columns_are_told_from_what_surrounds_them(typed, form):
    table = typed(form.format("0.1,5\n0.2,7\n0.3,8\n"))
    assert table.to_dict("list") == {"strain": [0.1, 0.2, 0.3], "stress": [5, 7, 8]}


def test_a_workbooks_row_may_hold_nothing_but_codes(tmp_path):
    rows = pd.DataFrame({"C": [1, -999, 2, 3], "Rm": [1480, -999, 1510, 1525]})
    rows.to_excel(tmp_path / "lab.xlsx", index=False)
    table = read(tmp_path / "lab.xlsx", missing=[-999])
    assert values(table, "Rm") == [1480, nan, 1510, 1525]


@pytest.mark.parametrize("blocks", [1100, thorough(21_000)])
def test_every_subtotal_of_a_long_table_is_left_out(typed, blocks):
    table = typed("name,x\n" + "A1,1\nA2,2\nMean,1.5\n" * blocks)
    assert len(table) == 2 * blocks


def test_a_folder_lists_its_files_in_counting_order(tmp_path):
    for name in ["10.csv", "2.csv", "~$2.xlsx", ".DS_Store", "b/1.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(files_in(tmp_path)) == ["2.csv", "10.csv", "b/1.csv"]


def test_written_text_is_no_formula(tmp_path):
    write(pd.DataFrame({"name": ["=1+1", "-é"], "x": [-1.5, 2]}), tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text("utf-8").splitlines()
    assert lines == ["\N{BOM}name,x", "'=1+1,-1.5", "'-é,2"]
