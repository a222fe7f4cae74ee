"""After a deployment, follow the site's links, its badges and the notebooks' links."""

import json
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from urllib.parse import unquote, urldefrag, urljoin
from urllib.request import urlopen

from bs4 import BeautifulSoup

from tools.files import ROOT
from tools.source.address import Address

_BADGE = re.compile(
    r"https://colab\.research\.google\.com/github/.*/(\w+/([^/]+))\.ipynb"
)


def download(url: str) -> bytes:
    with urlopen(url, timeout=60) as response:
        return bytes(response.read())


def broken_links(address: Address, fetch: Callable[[str], bytes]) -> Iterator[str]:
    """It asks only the site and the repository. A badge counts by its notebook."""

    @cache
    def contents(url: str) -> tuple[set[str], list[str]]:
        """A file's anchors and links."""
        body = fetch(url)
        if url.startswith(address.raw("")) and url.endswith(".ipynb"):
            return set(), _notebook_links(url, body)
        if not url.endswith(".html"):
            return set(), []
        page = BeautifulSoup(body, "html.parser")
        links = [tag.get("href") or tag["src"] for tag in page.select("[href], [src]")]
        anchors = {str(tag["id"]) for tag in page.select("[id]")}
        return anchors, [urljoin(url, str(link)) for link in links]

    waiting, seen = [("_toc.yml", address.page("index"))], set()
    while waiting:
        origin, link = waiting.pop()
        if link in seen:
            continue
        seen.add(link)
        if badge := _BADGE.fullmatch(link):
            if link == address.colab(f"../{badge[1]}"):
                link = address.raw(f"{unquote(badge[1])}.ipynb")
            elif origin.endswith(f"/{badge[2]}.html"):
                yield f"{origin}: its badge leads to another repository, {link}"
        if not link.startswith((f"{address.site}/", address.raw(""))):
            continue
        url, anchor = urldefrag(link)
        try:
            anchors, links = contents(url.partition("?")[0])
        except (OSError, ValueError) as error:
            yield f"{origin}: {link}: {error}"
            continue
        if anchor and unquote(anchor) not in anchors:
            yield f"{origin}: {link}: the page has no such anchor"
        waiting += [(url, found) for found in links if found not in seen]


def _notebook_links(url: str, body: bytes) -> list[str]:
    own = ROOT.joinpath(*unquote(url).split("/")[-2:])
    notebook = json.loads(body)
    if not own.exists() or notebook != json.loads(own.read_bytes()):
        raise ValueError("it is not this commit's notebook")
    text = "".join(line for cell in notebook["cells"] for line in cell["source"])
    return re.findall(r"\]\((https://[^)\s]+)\)", text)


if __name__ == "__main__":
    sys.exit("\n".join(broken_links(Address.from_config(), download)) or None)
