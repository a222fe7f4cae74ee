"""Start the user's own browser, for the PDF and the tests."""

import os
import shutil
from contextlib import suppress

from playwright.sync_api import Browser, Error, Playwright

from tools.problems import BookError

# The first opens a page in half the time of a whole browser.
_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_CHANNELS = ("chrome", "msedge")  # macOS and Windows keep them off the PATH


def launch_browser(playwright: Playwright) -> Browser:
    on_path = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    if program := os.environ.get("CHROMIUM") or on_path:
        try:
            return playwright.chromium.launch(executable_path=program)
        except Error as error:
            raise BookError(f"The browser {program} did not start: {error}") from None
    for channel in _CHANNELS:
        with suppress(Error):
            return playwright.chromium.launch(channel=channel)
    raise BookError(
        "This needs Chromium, Chrome or Edge. Install one, or put the path of its "
        "program in the variable CHROMIUM."
    )
