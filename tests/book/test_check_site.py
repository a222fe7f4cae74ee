"""The check after a deployment, with a dictionary in the place of the internet."""

import json

import pytest

from tools import check_site
from tools.source.address import Address

ADDRESS = Address("forge", "steel", "main")
PAGE, NOTEBOOK = ADDRESS.page("hot"), ADDRESS.raw("lectures/hot.ipynb")
FILES = {
    ADDRESS.page("index"): '<a href="hot.html"></a><a href="https://example.org"></a>',
    PAGE: f'<a id="a" href="{ADDRESS.colab("hot")}"></a><img src="../x.png?v=1">',
    f"{ADDRESS.site}/x.png": "",
    NOTEBOOK: json.dumps({"cells": [{"source": [f"[page]({PAGE}#a)"]}]}),
}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({}, None),
        ({PAGE: None}, "hot.html: 404"),
        ({f"{ADDRESS.site}/x.png": None}, "x.png?v=1: 404"),
        ({NOTEBOOK: None}, "hot.ipynb: 404"),
        ({NOTEBOOK: '{"cells": []}'}, "not this commit's notebook"),
        ({PAGE: FILES[PAGE].replace('id="a"', "")}, "no such anchor"),
        ({PAGE: FILES[PAGE].replace("forge", "other")}, "another repository"),
    ],
)
def test_each_kind_of_fault_is_reported(tmp_path, monkeypatch, change, message):
    (tmp_path / "lectures").mkdir()
    (tmp_path / "lectures/hot.ipynb").write_text(FILES[NOTEBOOK])
    monkeypatch.setattr(check_site, "ROOT", tmp_path)

    def fetch(url):
        if (text := (FILES | change)[url]) is None:
            raise OSError("404")
        return text.encode()

    found = list(check_site.broken_links(ADDRESS, fetch))
    assert [message in line for line in found] == [True] * bool(message)
