"""MyST as a notebook shows it: rewritten, kept, or refused with its line."""

import pytest

from tools.render.notebook.student import student_notebook
from tools.source.address import Address
from tools.source.contents import Book
from tools.source.lecture import parse

OPENING = "# Title\n\n```{code-cell}\nx = 1\n```\n\n"
WORDS = parse("words", "# Words\n\n```{glossary}\nhidden layer\n  Inside.\n```\n")


def rewritten(myst):
    page = parse("a", f"{OPENING}{myst}\n")
    book = Book(
        Address("o", "r", "main", "https://s"), [page, WORDS], [], {}, set(), []
    )
    notebook, problems = student_notebook(page, book, {})
    text = "\n".join(cell.source for cell in notebook.cells[3:])
    return text.replace("https://s/lectures/", ""), list(map(str, problems))


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("a\n:::{note}\nMind $x$.\n:::\nb", "a\n\n> **Note**\n>\n> Mind $x$.\n\nb"),
        ("> {term}`Hidden\n> layer`", "> [Hidden layer](words.html#term-hidden-layer)"),
        ("- a\n\n  $$\n  x\n  $$ (e)", "- a\n\n  $$\n  x \\tag{1}\n  $$"),
        ("\\begin{gather*}x\\end{gather*}", "$$\n\\begin{gather*}x\\end{gather*}\n$$"),
        ("<h k l>, <a>, <i>x</i>", "&lt;h k l&gt;, &lt;a&gt;, <i>x</i>"),
        ("[![b](https://x/y.png)](words.md)", "[![b](https://x/y.png)](words.html)"),
        (
            '```{csv-table}\n:header: A, B\n\n"x, y", H{sub}`2`O\nz\n```',
            "| A | B |\n| --- | --- |\n| x, y | H<sub>2</sub>O |\n| z |  |",
        ),
        (
            "| a |\n|---|\n| H{sub}`2` \\| b |\n\nH{sub}`2` | b",
            "| a |\n|---|\n| H<sub>2</sub> \\| b |\n\nH<sub>2</sub> | b",
        ),
        ("Term\n: Its meaning", "**Term**\n\n> Its meaning"),
        (
            "a[^n] b[^1]\n\n[^1]: c\n\n[^n]: d",
            "a<sup>2</sup> b<sup>1</sup>\n\n<sup>2</sup> d\n\n<sup>1</sup> c",
        ),
    ],
)
def test_rewritten(myst, plain):
    assert rewritten(myst) == (plain, [])


@pytest.mark.parametrize(
    "text",
    ["```python\n% a\n(b)=\n# c\n```", "`f[0](x)`, $f[0](x)$, 5 % 3", "$$\nx\n$$"],
)
def test_kept(text):
    assert rewritten(text) == (text, [])


@pytest.mark.parametrize(
    ("myst", "message"),
    [
        ("```{raw} latex\nx\n```", "7: a notebook cannot show the directive 'raw'"),
        (
            "```{mermaid}\nx\n```",
            "7: a notebook cannot show the directive 'mermaid'. Draw",
        ),
        ("{glue}`x`", "7: a notebook cannot show the role 'glue'. Write {eval}"),
        (
            "```{warnin}\nx\n```",
            "7: a notebook cannot show the directive 'warnin'. Did",
        ),
        ("```{literalinclude} no.py\n```", "7: there is no file 'no.py'"),
        (
            "```{literalinclude} /book.py\n:pyobject: nope\n```",
            "7: Object named 'nope' not",
        ),
        ("a\nb {foo}`x`", "8: a notebook cannot show the role 'foo'"),
        (":::{note}\n:class: a\n\n![b](images/c.png)\n:::", "10: there is no file"),
        ("{cite}`no_such_key`", "7: the BibTeX file has no entry"),
        ("[a](words.md#nowhere)", "7: the link to 'words.md#nowhere' leads to no"),
        ("So\n$$\nx\n$$", "8: $$ needs an empty line"),
        (
            ":::{note}\n```{code-cell}\nx\n```\n:::",
            "8: a code cell cannot stand inside",
        ),
    ],
)
def test_refused(myst, message):
    (problem,) = rewritten(myst)[1]
    assert problem.startswith(f"lectures/a.md:{message}")
