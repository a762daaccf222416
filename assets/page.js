// The page as a whole: opening it, its theme and its notes.
(() => {
  const { all, byId, setProps, actions } = sparsedash;
  const prefix = new URL(document.baseURI).pathname;
  const phone = matchMedia("(max-width: 760px)");
  const night = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  let opened = {};
  let routeTimer; // Asks again if a page never arrives.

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

  function navigate() {
    sparsedash.trail.leave();
    sparsedash.live.open(null);
    const path = location.pathname.slice(prefix.length).replace(/\/$/, "");
    for (const item of all("#menu a")) {
      item.ariaCurrent = item.pathname === prefix + path.split("/")[0] ? "page" : null;
    }
    byId("menu-button").ariaExpanded = "false";
    sparsedash.page.note([]);
    const ask = (patience) => {
      setProps("route", { data: { path, query: location.search, sent: Date.now() } });
      clearTimeout(routeTimer);
      routeTimer = setTimeout(ask, patience, Math.min(1.5 * patience, 15000));
    };
    ask(4000);
  }

  actions.theme = () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    remember((storage) => storage.setItem("theme", root.dataset.theme));
    sparsedash.live.refresh();
  };
  actions.dismiss = () => sparsedash.page.note([]);
  actions.copy = async (button) => {
    if (/data\/(upload|compare)$/.test(location.pathname)) {
      sparsedash.page.note(["This link holds the settings, but not your file: nobody else can see that."]);
    }
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 1500);
    } catch {
      // Browsers give no clipboard to a page served over plain HTTP from another machine.
      prompt("Copy this link:", location.href);
    }
  };
  for (const query of [phone, night]) query.addEventListener("change", () => sparsedash.live.refresh());
  actions.menu = (button) => (button.ariaExpanded = String(button.ariaExpanded !== "true"));
  document.addEventListener("sparsedash-drawn", () => (document.title = sparsedash.live.targets.title || opened.title));
  document.addEventListener("click", (event) => {
    const target = event.target.closest("a[data-route]");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    sparsedash.page.go(target.href);
  });

  // Dash renders a page a moment after its reply.
  function whenRendered(page) {
    clearTimeout(routeTimer);
    if (page.state && !document.querySelector(`#page [data-opened="${page.sent}"]`)) return setTimeout(whenRendered, 5, page);
    opened = page;
    document.title = opened.title;
    sparsedash.charts.discard();
    sparsedash.display.apply(opened.state ?? Object.fromEntries(new URLSearchParams(location.search)));
    sparsedash.live.open(opened);
    sparsedash.trail.arrive(opened.sent);
  }

  Object.assign(window.dash_clientside.sparsedash, {
    navigate: () => void setTimeout(navigate),
    opened: (page) => void setTimeout(whenRendered, 0, page),
  });

  sparsedash.page = {
    look() {
      const charts = all(".chart").filter((chart) => chart.clientWidth);
      const sizes = charts.map((chart) => [chart.id.replace(/-chart$/, ""), [chart.clientWidth, chart.clientHeight]]);
      return { dark: isDark(), compact: phone.matches, sizes: Object.fromEntries(sizes) };
    },
    navigate,
    isEmbeddable: () => opened.embeddable,
    go(address) {
      const target = new URL(address, document.baseURI);
      target.search = sparsedash.display.keptIn(target.search, { controls: "" }).replaceAll("%2C", ",");
      sparsedash.trail.push(target);
    },
    note(lines) {
      const paragraphs = lines.map((line) => Object.assign(document.createElement("p"), { textContent: line }));
      byId("note-list").replaceChildren(...paragraphs);
    },
    setLink: (query) => sparsedash.trail.setLink(query),
  };
})();
