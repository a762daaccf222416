// Sending a visitor's files, by the button or by dropping them anywhere on the Your data page.
(() => {
  const { byId, actions } = sparsedash;
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  document.body.append(picker);

  let latest = 0; // When the last files were chosen. Only their upload may take over the page.

  async function send(files) {
    const zone = byId("drop");
    if (!zone || !files.length) return;
    const { request, say } = sparsedash.files;
    if (files.reduce((bytes, file) => bytes + file.size, 0) > zone.dataset.limit) return say(zone.dataset.refusal);

    const chosen = (latest = Math.max(Date.now(), latest + 1));
    const names = files.map((file) => file.name).join(", ");
    const settings = location.pathname.endsWith("/compare") ? location.search : "";
    const body = new FormData();
    for (const file of files) body.append("files", file);
    const label = (text) => chosen === latest && byId("drop")?.querySelector("button").replaceChildren(text);
    const onqueued = () => label("Queued…");
    const onprogress = ({ loaded, total }) => label(loaded < total ? `Sending ${Math.round((100 * loaded) / total)}%` : "Reading…");
    say("");
    label("Sending…");
    try {
      await request("GET", "upload", { onqueued });
      const call = await request("POST", `upload?${new URLSearchParams({ chosen, settings })}`, { body, onprogress, onqueued });
      const { address } = JSON.parse(await call.response.text());
      if (chosen !== latest) return;
      if (byId("drop")) sparsedash.page.go(address);
      else say(`${names} has arrived, and is under Your data.`);
    } catch (error) {
      say(error.message.includes(files[0].name) ? error.message : `${names}: ${error.message}`);
    } finally {
      label("Choose files");
    }
  }

  actions.choose = () => picker.click();
  actions.forget = async () => {
    const { path, upload } = sparsedash.live.address();
    try {
      await sparsedash.files.request("DELETE", `upload?${new URLSearchParams({ path, upload })}`);
      sparsedash.page.go(path);
    } catch (error) {
      sparsedash.files.say(`Nothing was deleted. ${error.message}`);
    }
  };
  picker.addEventListener("change", () => {
    send([...picker.files]);
    picker.value = "";
  });
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      if (!byId("drop")) return;
      event.preventDefault();
      byId("drop").classList.toggle("over", kind === "dragover");
      if (kind === "drop") send([...event.dataTransfer.files]);
    });
  }
})();
