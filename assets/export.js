// The Export dialog: links to the files, the lines that reproduce a chart, its study block, and its numbers as a table.
(() => {
  const { all, byId, actions } = sparsedash;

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
      sparsedash.dialogs.save(sparsedash.files.received(call));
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

  actions.export = ({ value: name }) => {
    if (!sparsedash.live.address()) return;
    const address = (suffix) => addressOf(`${name}.${suffix}`);
    all("#export [data-format]").forEach((a) => (a.href = address(a.dataset.format)));
    document.querySelector("[data-format='trials.csv']").hidden = !sparsedash.live.hasTrials;
    // Explore is at the root, and only its views make blocks.
    const hasBlock = !sparsedash.live.address().path;
    byId("export-study").hidden = !hasBlock;
    const rows = textOf(address("brief.json")).then((text) => JSON.parse(text).rows);
    const more = hasBlock ? { "export-block": textOf(address("block.txt")) } : {};
    sparsedash.dialogs.openExport(byId(`${name}-title`).textContent, textOf(address("txt")), rows, more);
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
})();
