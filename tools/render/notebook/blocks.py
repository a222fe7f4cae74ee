"""Tables and listings as plain Markdown."""

import csv
import re
from io import StringIO
from typing import Any

from markdown_it.tree import SyntaxTreeNode
from sphinx.config import Config
from sphinx.directives.code import LiteralInclude, LiteralIncludeReader

from tools.render.addresses import Unshowable, local_file
from tools.source.markup import Element, parser

Rows = list[list[str]]


def listing(block: Element) -> str:
    code, language, given = block.content.body, block.text, block.content.options
    if block.name == "literalinclude":
        try:
            options = {
                name: convert("" if given[name] is None else str(given[name]))
                for name, convert in LiteralInclude.option_spec.items()
                if name in given
            }
            file = str(local_file(block.text))
            reader = LiteralIncludeReader(file, options, Config())
            code, language = reader.read()[0].rstrip(), given.get("language", "")
        except (ValueError, UnicodeError) as error:
            raise Unshowable(f"{error}.") from None
    fence = "`" * max(3, 1 + max(map(len, re.findall("`*", code))))
    return f"{fence}{language}\n{code}\n{fence}"


def csv_rows(table: Element) -> Rows:
    text, options = table.content.body, table.content.options
    if "url" in options:
        raise Unshowable("save the table in lectures/data/, and name it with :file:.")
    if "file" in options:
        encoding = options.get("encoding", "utf-8-sig")
        try:
            text = local_file(options["file"]).read_text(encoding)
        except UnicodeError:
            raise Unshowable(f"save {options['file']} as {encoding}.") from None
    mark = options.get("delim") or ","
    mark = {"tab": "\t", "space": " "}.get(mark, mark)
    lines = StringIO(f"{options.get('header', '')}\n{text}")
    return [*filter(None, csv.reader(lines, delimiter=mark, skipinitialspace=True))]


def list_rows(lists: str) -> Rows:
    tree = SyntaxTreeNode(parser().parse(lists))
    if [node.type for node in tree.children] != ["bullet_list"]:
        raise Unshowable("a list-table must be one list of lists.")
    return [
        [
            " ".join(n.content for n in cell.walk() if n.type == "inline")
            for cells in row.children
            for cell in cells.children
        ]
        for row in tree.children[0].children
    ]


def pipe_table(rows: Rows, options: dict[str, Any]) -> str:
    if not rows:
        raise Unshowable("this table has no rows.")
    head: Rows = [] if options.get("header-rows") or "header" in options else [[]]
    rows = head + [list(map(_table_cell, row)) for row in rows]
    width = max(map(len, rows))
    rows.insert(1, ["---"] * width)
    return "\n".join(f"| {' | '.join(r + [''] * (width - len(r)))} |" for r in rows)


def _table_cell(text: str) -> str:
    text = re.sub(r"\$[^$]+\$", lambda math: math[0].replace("|", r"\vert "), text)
    return " ".join(re.sub(r"(?<!\\)\|", r"\\|", text).split())
