// The page as a whole: its address, its theme and its notes.
(() => {
  const { byId, setProps, actions } = sparsedash;
  const prefix = document.body.dataset.prefix;
  const phone = matchMedia("(max-width: 760px)");
  const night = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  let link = null;
  let linkTimer;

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

  function writeLink() {
    clearTimeout(linkTimer);
    try {
      if (link !== null && link !== location.search) history.replaceState(null, "", location.pathname + link);
    } catch {
      linkTimer = setTimeout(writeLink, 1000); // Safari limits how often the address may change.
    }
  }

  function navigate() {
    link = null;
    sparsedash.live.open(null);
    const path = location.pathname.slice(prefix.length).replace(/\/$/, "");
    setProps("route", { data: { path, query: location.search, sent: Date.now() } });
  }

  actions.theme = () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    remember((storage) => storage.setItem("theme", root.dataset.theme));
    sparsedash.live.refresh();
  };
  actions.dismiss = () => sparsedash.page.note([]);
  actions.copy = async (button) => {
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
  addEventListener("popstate", navigate);

  Object.assign(window.dash_clientside.sparsedash, {
    navigate: () => void setTimeout(navigate),
    opened(opened) {
      setTimeout(() => {
        sparsedash.charts.discard();
        sparsedash.live.open(opened);
      });
    },
  });

  sparsedash.page = {
    look: () => ({ dark: isDark(), compact: phone.matches, height: document.querySelector(".chart")?.clientHeight ?? 440 }),
    note(lines) {
      const paragraphs = lines.map((line) => Object.assign(document.createElement("p"), { textContent: line }));
      byId("note-list").replaceChildren(...paragraphs);
    },
    // Replacing keeps slider moves out of the history.
    setLink(query) {
      link = query;
      writeLink();
    },
  };
})();
