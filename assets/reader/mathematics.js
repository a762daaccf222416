// Typesets the page's TeX with KaTeX, which is fetched once it can no longer hold up the first chart.
(async () => {
  const FOLDER = "assets/vendor/katex-0.19.16";
  const PATIENCE_MS = 700;
  if (sparsedash.charts) {
    await sparsedash.charts.ready;
    await new Promise((resolve) => {
      document.addEventListener("sparsedash-drawn", resolve);
      setTimeout(resolve, PATIENCE_MS);
    });
  }
  const styled = new Promise((onload) => {
    const href = `${sparsedash.root}${FOLDER}/katex.min.css`;
    document.head.append(Object.assign(sparsedash.element("link"), { rel: "stylesheet", href, onload }));
  });
  await Promise.all([sparsedash.load(`${FOLDER}/katex.min.js`), styled]);
  const macros = {}; // A \newcommand holds for the rest of the page.
  const options = { macros, globalGroup: true, throwOnError: false, strict: false, maxSize: 50, errorColor: "var(--warn)" };
  for (const node of sparsedash.all(".math")) {
    katex.render(node.textContent, node, { ...options, displayMode: node.matches(".display") });
  }
})();
