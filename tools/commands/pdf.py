"""Print the built site's pages as one document."""

from io import BytesIO

from playwright.sync_api import Page, sync_playwright
from pypdf import PdfReader

from tools.commands.browser import launch_browser
from tools.commands.programs import build_quietly
from tools.files import BUILD, write_whole
from tools.problems import BookError
from tools.render.pdf import course_html
from tools.source.contents import Book

_FOOTER = '<p class="pageNumber" style="margin: auto; font: 9px sans-serif"></p>'
_FILL_IN = """numbers => document.querySelectorAll("nav a").forEach(link => {
  link.lastChild.textContent = numbers[link.hash.slice(1)];
})"""


def pdf() -> None:
    source, target = BUILD / "pdf" / "course.html", BUILD / "course.pdf"
    with sync_playwright() as playwright:
        page = launch_browser(playwright).new_page()  # before the long build
        build_quietly()
        write_whole(source, course_html(Book.read()))
        page.emulate_media(media="print")
        page.goto(source.as_uri(), timeout=0)
        page.evaluate("MathJax.startup.promise.then(() => document.fonts.ready)")
        # Only a first print tells on which page each heading lands.
        draft = PdfReader(BytesIO(_print(page)))
        numbers = {
            name.removeprefix("/"): 1 + (draft.get_destination_page_number(place) or 0)
            for name, place in draft.named_destinations.items()
        }
        page.evaluate(_FILL_IN, numbers)
        try:
            target.write_bytes(_print(page))
        except PermissionError:
            raise BookError(f"Could not write {target}. Is it still open?") from None
    print(f"Wrote {len(draft.pages)} pages to {target}")


def _print(page: Page) -> bytes:
    return page.pdf(
        format="A4",
        margin={"top": "18mm", "right": "18mm", "bottom": "20mm", "left": "18mm"},
        display_header_footer=True,
        header_template="<span></span>",
        footer_template=_FOOTER,
        print_background=True,
        outline=True,
        tagged=True,
    )
