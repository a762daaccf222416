// The Export dialog: links to the files, the lines that reproduce a chart, and its numbers as a table.
(() => {
  const { all, byId, actions } = sparsedash;
  const element = (tag, ...children) => {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  };
  const shown = (value) => (typeof value === "number" ? String(+value.toPrecision(4)) : (value ?? ""));

  function table(rows) {
    const names = [...new Set(rows.flatMap(Object.keys))];
    const line = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
    const body = rows.map((row) => line("td", names.map((name) => shown(row[name]))));
    return element("table", element("thead", line("th", names)), element("tbody", ...body));
  }

  function addressOf(file) {
    const { path, link } = sparsedash.live.latest;
    return `export/${path && `${path}/`}${file}${link}`;
  }

  document.addEventListener("sparsedash-drawn", () => {
    all("[data-download]").forEach((a) => (a.href = addressOf(a.dataset.download)));
  });

  actions.export = async ({ value: name }) => {
    const address = (suffix) => addressOf(`${name}.${suffix}`);
    all("#export [data-format]").forEach((a) => (a.href = address(a.dataset.format)));
    byId("export-title").textContent = `Export: ${byId(`${name}-title`).textContent}`;
    byId("export-recipe").textContent = "";
    byId("export-table").replaceChildren();
    byId("export").showModal();
    const [recipe, numbers] = await Promise.all(["txt", "json"].map((suffix) => fetch(address(suffix))));
    byId("export-recipe").textContent = await recipe.text();
    byId("export-table").replaceChildren(numbers.ok ? table((await numbers.json()).rows) : await numbers.text());
  };
  actions.close = (button) => button.closest("dialog").close();
  document.addEventListener("click", ({ target }) => target.tagName === "DIALOG" && target.close());
})();
