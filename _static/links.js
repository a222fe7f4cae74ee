// Unfold what a link leads to, and go there once the formulas have their size.
function showTarget() {
  const target = document.getElementById(decodeURIComponent(location.hash.slice(1)));
  for (let part = target; part; part = part.parentElement) {
    if (part.tagName === "DETAILS") part.open = true;
  }
  target?.scrollIntoView({ behavior: "instant" });
}
addEventListener("hashchange", showTarget);
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const [visit] = performance.getEntriesByType("navigation");
  if (visit.type === "navigate") showTarget(); // Back and Reload keep the reader's place
});
