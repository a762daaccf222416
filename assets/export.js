// The Export dialog: links to the files, the lines that reproduce a chart, its study block, and its numbers as a table.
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
    const { path, query, upload } = sparsedash.live.address();
    const asked = new URLSearchParams(query);
    if (upload) asked.set("upload", upload);
    return `export/${path && `${path}/`}${file}?${asked}`;
  }

  const pointDownloads = () => all("[data-download]").forEach((a) => (a.href = addressOf(a.dataset.download)));
  const textOf = async (address) => (await sparsedash.files.request("GET", address)).response.text();

  // Left to the browser, a failed download would say nothing on the page, and a busy server would be a failure.
  async function download(link) {
    const { request, say } = sparsedash.files;
    let queued = false;
    const onqueued = () => {
      queued = true;
      say("The server is busy. Your download is queued, and starts by itself.");
    };
    link.ariaBusy = "true";
    try {
      const call = await request("GET", link.href, { onqueued });
      const [, name] = call.getResponseHeader("Content-Disposition").match(/filename="?([^";]+)/);
      const href = URL.createObjectURL(call.response);
      Object.assign(element("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      if (queued || byId("export").open) say("");
    } catch (error) {
      say(`The download failed: ${error.message}`);
    } finally {
      link.ariaBusy = null;
    }
  }

  document.addEventListener("sparsedash-drawn", pointDownloads);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-download], a[data-format]");
    if (!link) return;
    event.preventDefault();
    if (sparsedash.live.address()) pointDownloads();
    if (!link.ariaBusy) download(link);
  });

  let openings = 0; // A late answer must not fill the dialog of another chart.
  actions.export = ({ value: name }) => {
    if (!sparsedash.live.address()) return;
    const opening = ++openings;
    const address = (suffix) => addressOf(`${name}.${suffix}`);
    all("#export [data-format]").forEach((a) => (a.href = address(a.dataset.format)));
    document.querySelector("[data-format='trials.csv']").hidden = !sparsedash.live.hasTrials;
    byId("export-title").textContent = `Export: ${byId(`${name}-title`).textContent}`;
    byId("export").showModal();
    sparsedash.files.say("");
    const fill = async (id, suffix, read) => {
      byId(id).replaceChildren("Loading…");
      const content = await textOf(address(suffix)).then(read, (error) => `This could not be loaded: ${error.message}`);
      if (opening === openings) byId(id).replaceChildren(content);
    };
    // Explore is at the root, and only its views make blocks.
    byId("export-study").hidden = Boolean(sparsedash.live.address().path);
    if (!byId("export-study").hidden) fill("export-block", "block.txt", (text) => text);
    fill("export-recipe", "txt", (text) => text);
    fill("export-table", "brief.json", (text) => table(JSON.parse(text).rows));
  };
  actions.copyBlock = async (button) => {
    const block = byId("export-block");
    if (!block.textContent.startsWith("```")) return;
    try {
      await navigator.clipboard.writeText(block.textContent);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy"), 1500);
    } catch {
      // Browsers give no clipboard to a page served over plain HTTP from another machine.
      getSelection().selectAllChildren(block);
      sparsedash.files.say("This page may not use the clipboard. The block is selected, so copy it as any text.");
    }
  };
  actions.close = (button) => button.closest("dialog").close();
  document.addEventListener("click", ({ target }) => target.tagName === "DIALOG" && target.close());
})();
