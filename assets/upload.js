// Sending a visitor's files, by the button or by dropping them anywhere on the Your data page.
(() => {
  const { byId, actions } = sparsedash;
  const HEADERS = { "X-Sparsedash": "1" };
  const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true, hidden: true });
  document.body.append(picker);

  function send(files) {
    const zone = byId("drop");
    if (!zone || !files.length) return;
    const form = new FormData();
    for (const file of files) form.append("files", file);
    if (files.reduce((bytes, file) => bytes + file.size, 0) > zone.dataset.limit) return sparsedash.page.note([zone.dataset.refusal]);

    const label = zone.querySelector("button");
    const call = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    call.upload.onprogress = ({ loaded, total }) => {
      label.textContent = loaded < total ? `Sending ${Math.round((100 * loaded) / total)}%` : "Reading…";
    };
    call.onloadend = () => {
      label.textContent = "Choose files";
      if (call.status !== 200) return sparsedash.page.note([call.response?.message ?? "The upload did not get through. Check the connection and try again."]);
      const here = location.pathname.endsWith("/compare") ? location.search : "";
      sparsedash.page.go(call.response.estimates ? `data/compare${here}` : "data/upload");
    };
    call.open("POST", "upload");
    Object.entries(HEADERS).forEach((header) => call.setRequestHeader(...header));
    call.send(form);
  }

  actions.choose = () => picker.click();
  actions.forget = async () => {
    await fetch("upload", { method: "DELETE", headers: HEADERS });
    sparsedash.page.go("data/upload");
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
