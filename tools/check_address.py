"""Stop a deployment whose badges would lead to another repository."""

import sys
from os import environ

from tools.problems import BookError
from tools.source.address import Address


def require_own_address(repository: str, branch: str) -> None:
    address = Address.from_config()
    wanted = f"https://github.com/{repository}"
    if (address.url.lower(), address.branch) != (wanted.lower(), branch):
        raise BookError(
            f"_config.yml names {address.url}, branch {address.branch}, but this is "
            f"{wanted}, branch {branch}. The badges would open someone else's "
            "notebooks. Set repository.url and repository.branch, run "
            "'python book.py sync', then commit and push."
        )


if __name__ == "__main__":
    try:
        require_own_address(environ["GITHUB_REPOSITORY"], environ["GITHUB_REF_NAME"])
    except BookError as error:
        sys.exit(str(error))
