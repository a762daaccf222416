// How a page looks: light or dark, phone or not, and the sizes of its charts. A change fires "sparsedash-look".
(() => {
  const phone = matchMedia("(max-width: 760px)");
  const night = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const changed = () => document.dispatchEvent(new Event("sparsedash-look"));

  // Storage can be switched off, and then throws.
  const remember = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };
  const savedTheme = remember((storage) => storage.getItem("theme"));
  if (savedTheme) root.dataset.theme = savedTheme;
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : night.matches);

  sparsedash.actions.theme = () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    remember((storage) => storage.setItem("theme", root.dataset.theme));
    changed();
  };
  for (const query of [phone, night]) query.addEventListener("change", changed);

  sparsedash.look = (within) => {
    const charts = sparsedash.all(".chart", within).filter((chart) => chart.clientWidth);
    const panelOf = (chart) => (chart.dataset.part ?? chart.id).replace(/-chart$/, "");
    const sizes = charts.map((chart) => [panelOf(chart), [chart.clientWidth, chart.clientHeight]]);
    return { dark: isDark(), compact: phone.matches, sizes: Object.fromEntries(sizes) };
  };
})();
