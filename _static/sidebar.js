// The theme gives the arrows that unfold a week no name for screen readers.
addEventListener("DOMContentLoaded", () => {
  for (const arrow of document.querySelectorAll("li.has-children > details > summary")) {
    const title = arrow.closest("li").firstElementChild.textContent.trim();
    arrow.setAttribute("aria-label", `Pages under ${title}`);
  }
});

// On a phone, the contents would stay open over the heading that was chosen.
addEventListener("click", (event) => {
  event.target.closest("dialog a[href^='#']")?.closest("dialog").close();
});
