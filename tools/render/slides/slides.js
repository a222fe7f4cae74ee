document.documentElement.dataset.theme = "light"; // for the colours of code
MathJax = {
  chtml: { matchFontHeight: false, scale: 1.1 }, // a hidden slide cannot be measured
  options: { ignoreHtmlClass: "highlight", processHtmlClass: "math", enableMenu: false },
};

// What is too large for its slide shrinks, so that nothing is cut off.
function fit() {
  const content = Reveal.getCurrentSlide().querySelector(".content");
  const overflows = () =>
    content.scrollHeight > content.clientHeight || content.scrollWidth > content.clientWidth;
  content.style.fontSize = "";
  for (let size = 98; size > 20 && overflows(); size -= 2) content.style.fontSize = `${size}%`;
}

function step(by) {
  for (const slider of Reveal.getCurrentSlide().querySelectorAll("input[type=range]")) {
    slider.stepUp(by);
    slider.dispatchEvent(new Event("input"));
  }
}

// The speaker's window holds copies of the deck, and reveal.js keeps only their slide in step.
const sliders = () => [...document.querySelectorAll(".content input[type=range]")];
const copies = new Set(parent !== window && parent.opener ? [parent.opener] : []);
function tell(news) {
  const message = JSON.stringify({ namespace: "sliders", ...news });
  copies.forEach((copy) => copy.postMessage(message, "*"));
}
const tellValues = () => tell({ values: sliders().map((slider) => slider.value) });
function listen({ data, source }) {
  if (typeof data !== "string" || !data.startsWith('{"namespace":"sliders"')) return;
  copies.add(source);
  const { values } = JSON.parse(data);
  if (!values) return tellValues();
  sliders().forEach((slider, i) => {
    slider.value = values[i];
    slider.oninput?.(); // without an event, which would be told back
  });
}

addEventListener("load", async () => {
  Reveal.configure({ keyboard: { 38: () => step(1), 40: () => step(-1) } });
  addEventListener("input", tellValues, true);
  addEventListener("message", listen);
  tell({}); // a new copy asks for the values
  // With the focus on a slider, the presenter's keys would no longer turn the page.
  addEventListener("pointerup", (event) => event.target.type === "range" && event.target.blur());
  for (const picture of document.querySelectorAll(".figure .content img")) {
    const isTall = picture.naturalWidth < 1.5 * picture.naturalHeight;
    picture.closest("section").classList.toggle("tall", isTall);
  }
  await MathJax.startup.promise;
  await document.fonts.ready;
  document.fonts.addEventListener("loadingdone", fit);
  Reveal.on("slidechanged", fit);
  fit();
  document.documentElement.dataset.fitted = "";
});
