// Ranks PASSAGES, which search.py writes. Stemmer is Sphinx's.
(() => {
  const WORD = /((?:\bk-)?[\p{L}\p{N}]+)/u;
  const FORMULA = /(\\\(.*?\\\))/;
  const SENTENCE = /(?:\\\(.*?\\\)|.)+?(?:[.?!](?=\s)|$)/g;
  const COMMON = /^(an?|and|are|as|at|be|by|do|does|for|how|i|in|is|it|my|of|on|or|the|to|what|why|with)$/i;
  // The book's words and the reader's are both brought to one form.
  const SPELLINGS = [
    [/(...[iy])s(e[drs]?|ers|ing|ations?)$/, "$1z$2"],
    [/(...)our/, "$1or"],
    [/([tb])re(s?)$/, "$1er$2"],
    [/^centred$/, "centered"],
    [/^cnns?$/, "convolutional"],
    [/^nets?$/, "network"],
    [/^k-/, "k"],
    [/^grey/, "gray"],
    [/^aluminium$/, "aluminum"],
    [/^licence/, "license"],
  ];
  const LONG_TITLE = /^(.{110}\S*) .*/;
  const WEIGHTS = { h1: 5, h2: 3, h3: 3, dt: 4, tr: 0.9, pre: 0.5 };
  const CLOSEST = 10;

  const stemmer = new Stemmer();
  const known = new Map();
  function stem(word) {
    if (!known.has(word)) {
      const usual = SPELLINGS.reduce((w, rule) => w.replace(...rule), word.toLowerCase());
      known.set(word, stemmer.stemWord(usual));
    }
    return known.get(word);
  }
  const odd = (_, i) => i % 2; // split gives what its pattern matched at the odd places
  const wordsOf = (text) =>
    text.split(FORMULA).filter((_, i) => i % 2 === 0).join(" ").split(WORD).filter(odd);

  const passages = Object.entries(PASSAGES).flatMap(([page, list]) => {
    let [section, term] = [list[0], list[0]];
    return list.map((passage, i) => {
      if (passage.kind[0] === "h") section = passage;
      if (passage.kind === "dt") term = passage;
      const heading = ["dt", "dd"].includes(passage.kind) ? term : section;
      const stems = wordsOf(passage.text).map(stem);
      const next = ["p", "dd"].includes(list[i + 1]?.kind) ? list[i + 1] : { text: "" };
      const shown = passage === heading ? next : passage;
      return Object.assign(passage, { page, title: list[0], heading, stems, shown });
    });
  });

  const query = new URLSearchParams(location.search).get("q") ?? "";
  const typed = wordsOf(query);
  const telling = typed.filter((word) => !COMMON.test(word));
  const vocabulary = [...new Set(known.values())];
  const terms = [...new Set((telling.length ? telling : typed).map(stem))].map((root) => {
    // A word that the book lacks may be the start of one.
    const isStart = root.length > 3 && !vocabulary.includes(root);
    const fits = (other) => (isStart ? other.startsWith(root) : other === root);
    const count = passages.filter((p) => p.stems.some(fits)).length;
    return { fits, rarity: count && Math.log(1 + passages.length / count) };
  });
  const isHit = (word) => terms.some((term) => term.fits(stem(word)));

  function rate(passage) {
    const has = (part) => (term) => part.stems.some(term.fits);
    const own = terms.filter(has(passage));
    const near = (term) => [passage, passage.heading, passage.title].some((p) => has(p)(term));
    const isPhrase = passage.stems.join(" ").includes(typed.map(stem).join(" "));
    const rarity = own.reduce((sum, term) => sum + term.rarity, 0);
    // A heading or a term counts as far as it is about these words and no others.
    const weight = WEIGHTS[passage.kind] ?? 1;
    const share = Math.sqrt(own.length / Math.max(1, passage.stems.length));
    const score = rarity * (weight > 1 ? Math.max(1, weight * share) : weight) * (isPhrase ? 2 : 1);
    return { passage, rarity, score, hasAll: terms.every(near) };
  }

  function make(tag, className, ...children) {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  }
  const marked = (text) =>
    text.split(FORMULA).flatMap((part, i) =>
      i % 2 ? part : part.split(WORD).map((w, j) => (j % 2 && isHit(w) ? make("mark", "", w) : w)),
    );

  function excerpt({ kind, text }, fromItsStart) {
    const parts = (kind === "pre" ? text.split("\n") : text.match(SENTENCE)) ?? [""];
    const hits = parts.map((part) => new Set(wordsOf(part).filter(isHit)).size);
    const best = fromItsStart ? 0 : hits.indexOf(Math.max(...hits));
    if (kind === "pre") return make("code", "", ...marked(parts[best].trim()));
    return make("span", "", ...marked(parts.slice(best, best + 2).join("").trim()));
  }

  function entry({ passage }) {
    const names = new Set([passage.title.text, passage.heading.text]);
    const link = make("a", "", [...names].join(" › ").replace(LONG_TITLE, "$1 …"));
    const words = new Set(wordsOf(passage.text).filter(isHit));
    const long = [...words].filter((word) => word.length > 2);
    const highlight = encodeURIComponent((long.length ? long : [...words]).join(" "));
    link.href = `${passage.page}?highlight=${highlight}#${passage.anchor}`;
    return make("li", "", link, make("p", "context", excerpt(passage.shown, passage.shown !== passage)));
  }

  // A pasted error message has sizes and names of its own, so it matches only in part.
  const rated = passages.map(rate).filter((hit) => hit.score);
  const whole = rated.filter((hit) => hit.hasAll).sort((a, b) => b.score - a.score);
  const closest = rated.sort((a, b) => b.rarity - a.rarity).slice(0, CLOSEST);
  const seen = new Set();
  const isFirstInSection = ({ passage }) => !seen.has(passage.heading) && seen.add(passage.heading);
  const hits = (whole.length ? whole : closest).filter(isFirstInSection);

  document.querySelectorAll("input[name=q]").forEach((box) => (box.value = query));
  document.querySelector("#search-results ul").append(...hits.map(entry));
  let status = whole.length ? `Passages found: ${hits.length}.` : "Nothing was found.";
  if (hits.length && !whole.length) status = "No passage has all the words. These come closest.";
  document.querySelector("#search-results [role=status]").append(query ? status : "");
})();
