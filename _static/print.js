// Paper is white, so print in the light theme. Later code may need a folded cell.
let themeOnScreen, folded;
addEventListener("beforeprint", () => {
  themeOnScreen = document.documentElement.dataset.theme;
  document.documentElement.dataset.theme = "light";
  folded = document.querySelectorAll("details.hide:not([open])");
  folded.forEach((cell) => (cell.open = true));
});
addEventListener("afterprint", () => {
  document.documentElement.dataset.theme = themeOnScreen;
  folded.forEach((cell) => (cell.open = false));
});
