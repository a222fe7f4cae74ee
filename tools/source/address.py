"""The book's addresses and title, which all follow from _config.yml."""

import re
from dataclasses import dataclass
from posixpath import normpath
from urllib.parse import quote

from tools.files import read_yaml
from tools.problems import BookError


@dataclass(frozen=True)
class Address:
    owner: str
    repository: str
    branch: str
    custom_site: str = ""
    title: str = ""

    @classmethod
    def from_config(cls) -> "Address":
        config = read_yaml("_config.yml")
        url, branch = config["repository"]["url"], config["repository"]["branch"]
        match = re.fullmatch(r"https://github\.com/([\w-]+)/([\w.-]+)/?", url)
        if not match or match[2].endswith(".git"):
            raise BookError(
                f"repository.url in _config.yml is {url!r}. It must have the form "
                "https://github.com/OWNER/REPOSITORY, without .git at its end."
            )
        site, title = config["html"].get("baseurl", ""), str(config.get("title"))
        return cls(match[1], match[2], str(branch), site, title)

    @property
    def url(self) -> str:
        return f"https://github.com/{self.owner}/{self.repository}"

    @property
    def site(self) -> str:
        if self.custom_site:
            return self.custom_site.rstrip("/")
        host = f"{self.owner.lower()}.github.io"
        folder = "" if self.repository.lower() == host else f"/{self.repository}"
        return f"https://{host}{folder}"

    def page(self, name: str) -> str:
        return f"{self.site}/lectures/{name}.html"

    def colab(self, name: str) -> str:
        return (
            f"https://colab.research.google.com/github/{self.owner}/{self.repository}"
            f"/blob/{self.branch}/{normpath(f'lectures/{name}')}.ipynb"
        )

    def raw(self, path: str) -> str:
        """Where a file of the repository can be downloaded."""
        return (
            f"https://raw.githubusercontent.com/{self.owner}/{self.repository}"
            f"/{self.branch}/{quote(path)}"
        )

    def fill_in(self, text: str) -> str:
        text = text.replace("{{ title }}", self.title)
        text = text.replace("{{ repository }}", self.url)
        return text.replace("{{ branch }}", self.branch)
