// The notes, the menu and the dialogs that both the dashboard and a study's page have.
(() => {
  const { byId, element, actions } = sparsedash;
  const shown = (value) => (typeof value === "number" ? String(+value.toPrecision(4)) : (value ?? ""));
  const isLocal = () => ["localhost", "127.0.0.1", "[::1]", "0.0.0.0", ""].includes(location.hostname);
  let openings = 0; // A late answer must not fill the dialog of another chart.

  function table(rows) {
    const names = [...new Set(rows.flatMap(Object.keys))];
    const line = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
    const body = rows.map((row) => line("td", names.map((name) => shown(row[name]))));
    return element("table", element("thead", line("th", names)), element("tbody", ...body));
  }

  sparsedash.note = (lines) => byId("note-list").replaceChildren(...lines.map((line) => element("p", line)));
  actions.dismiss = () => sparsedash.note([]);
  actions.menu = (button) => (button.ariaExpanded = String(button.ariaExpanded !== "true"));
  actions.close = (button) => button.closest("dialog").close();
  document.addEventListener("click", ({ target }) => target.tagName === "DIALOG" && target.close());

  sparsedash.dialogs = {
    // `command` and `rows` are promises, and `more` has others by the id of the element that they fill.
    openExport(title, command, rows, more = {}) {
      const opening = ++openings;
      byId("export-title").textContent = `Export: ${title}`;
      byId("export").showModal();
      sparsedash.files.say("");
      const fill = async (id, promise) => {
        byId(id).replaceChildren("Loading…");
        const content = await promise.catch((error) => `This could not be loaded: ${error.message}`);
        if (opening === openings) byId(id).replaceChildren(content);
      };
      fill("export-recipe", command);
      fill("export-table", rows.then(table));
      for (const [id, promise] of Object.entries(more)) fill(id, promise);
    },
    openShare(advice = byId("share-local")) {
      advice.hidden = !isLocal() || Boolean(document.body.dataset.network);
      byId("share").showModal();
    },
    addressForOthers: (address) => new URL(address, (isLocal() && document.body.dataset.network) || location.href),
    save(file) {
      const href = URL.createObjectURL(file);
      Object.assign(element("a"), { href, download: file.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    async copy(button, link) {
      try {
        await navigator.clipboard.writeText(link);
        button.textContent = "Copied";
        setTimeout(() => (button.textContent = "Copy link"), 1500);
      } catch {
        // Browsers give no clipboard to a page served over plain HTTP from another machine.
        prompt("Copy this link:", link);
      }
    },
  };
})();
