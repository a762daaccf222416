// Links the page's terms to the glossary. Sentences are only ever split into text nodes, so a user's text stays text.
(() => {
  const { all, byId } = sparsedash;
  let known = null;

  function glossary() {
    const source = byId("term-index");
    if (known || !source) return known;
    const terms = JSON.parse(source.dataset.index);
    const byWord = new Map(terms.flatMap((term) => term.words.map((word) => [word, term])));
    // A hyphen joins, so that GAMP-GN is not taken for GAMP.
    const pattern = new RegExp(`(?<![\\w-])(${[...byWord.keys()].join("|")})(?![\\w-])`);
    return (known = { source, terms, byWord, pattern });
  }

  function anchor(term, text) {
    const made = Object.assign(sparsedash.element("a", text), { href: known.source.href, hash: term.anchor });
    made.dataset.route = "";
    return Object.assign(made, { className: "term", title: term.tip });
  }

  const hasSlider = ({ setting }) => setting && document.querySelector(`.sliders [data-setting="${setting}"]:not([hidden])`);

  // A term is linked once in a sentence, and not at all if its slider has the link.
  function write(element, text) {
    // In a visitor's file, a column may have any name.
    if (!glossary() || document.querySelector("[data-upload]")) return element.replaceChildren(text);
    const linked = new Set();
    const parts = text.split(known.pattern).map((part, place) => {
      const term = place % 2 && known.byWord.get(part);
      if (!term || linked.has(term) || hasSlider(term)) return part;
      linked.add(term);
      return anchor(term, part);
    });
    element.replaceChildren(...parts);
  }

  function linkSliders() {
    for (const label of all(".sliders .slider > label:not(:has(a))")) {
      const term = known.terms.find(({ setting }) => setting === label.parentNode.dataset.setting);
      if (!term) continue;
      label.removeAttribute("aria-hidden");
      label.replaceChildren(anchor(term, label.textContent));
    }
  }

  function listChartTerms(list) {
    const labels = all(":not([hidden]) > .chart text").map((label) => label.textContent);
    const found = new Set(labels.join("\n").split(known.pattern).map((part) => known.byWord.get(part)));
    const inSentences = new Set(all("[data-terms] .term").map(({ hash }) => hash.slice(1)));
    const terms = known.terms.filter((term) => found.has(term) && !hasSlider(term) && !inSentences.has(term.anchor));
    const parts = terms.flatMap((term, place) => [place ? ", " : ": ", anchor(term, term.name)]);
    // Left alone if it is the same, so that a link keeps the focus.
    if (list.textContent !== parts.map((part) => part.textContent ?? part).join("")) list.replaceChildren(...parts);
  }

  document.addEventListener("sparsedash-drawn", () => {
    if (!glossary()) return;
    linkSliders();
    all(".chart-terms").forEach(listChartTerms);
  });

  sparsedash.terms = { write };
})();
