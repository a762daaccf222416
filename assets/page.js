// The page as a whole: opening it, and following its links.
(() => {
  const { all, byId, setProps, actions } = sparsedash;
  const prefix = new URL(document.baseURI).pathname;
  let opened = {};
  let routeTimer; // Asks again if a page never arrives.

  function navigate() {
    sparsedash.trail.leave();
    sparsedash.live.open(null);
    const path = location.pathname.slice(prefix.length).replace(/\/$/, "");
    for (const item of all("#menu a")) {
      item.ariaCurrent = item.pathname === prefix + path.split("/")[0] ? "page" : null;
    }
    byId("menu-button").ariaExpanded = "false";
    sparsedash.note([]);
    const ask = (patience) => {
      setProps("route", { data: { path, query: location.search, sent: Date.now() } });
      clearTimeout(routeTimer);
      routeTimer = setTimeout(ask, patience, Math.min(1.5 * patience, 15000));
    };
    ask(4000);
  }

  actions.copy = (button) => {
    if (/data\/(upload|compare)$/.test(location.pathname)) {
      sparsedash.note(["This link holds the settings, but not your file: nobody else can see that."]);
    }
    sparsedash.dialogs.copy(button, location.href);
  };
  document.addEventListener("sparsedash-look", () => sparsedash.live.refresh());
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
    navigate,
    isEmbeddable: () => opened.embeddable,
    go(address) {
      const target = new URL(address, document.baseURI);
      target.search = sparsedash.display.keptIn(target.search, { controls: "" }).replaceAll("%2C", ",");
      sparsedash.trail.push(target);
    },
    setLink: (query) => sparsedash.trail.setLink(query),
  };
})();
