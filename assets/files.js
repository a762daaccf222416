// Requests that carry a file, in either direction. They wait while the server is busy, and say why they failed.
(() => {
  const { byId } = sparsedash;
  const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

  // Not fetch, which cannot report the progress of an upload.
  const attempt = (method, address, body, onprogress) =>
    new Promise((resolve) => {
      const call = Object.assign(new XMLHttpRequest(), { responseType: "blob", onloadend: () => resolve(call) });
      if (onprogress) call.upload.onprogress = onprogress;
      call.open(method, address);
      call.setRequestHeader("X-Sparsedash", "1");
      call.send(body);
    });

  async function cause(call) {
    if (!call.status) return "The server did not answer. Check the connection and try again.";
    const type = call.response?.type ?? "";
    if (type.includes("json")) return JSON.parse(await call.response.text()).message;
    if (type.includes("text/plain")) return call.response.text();
    return `The server answered ${call.status} ${call.statusText}`.trim() + "."; // With a proxy's own page.
  }

  sparsedash.files = {
    // Gives the finished call, or throws an error that is fit to show.
    async request(method, address, { body, onprogress, onqueued } = {}) {
      for (;;) {
        const call = await attempt(method, address, body, onprogress);
        if (call.status === 200) return call;
        const seconds = call.status === 503 && Number(call.getResponseHeader("Retry-After"));
        if (!seconds) throw new Error(await cause(call));
        onqueued?.();
        await sleep(seconds * (0.5 + Math.random())); // So that a class does not come back all at once.
      }
    },
    received(call) {
      const [, name] = call.getResponseHeader("Content-Disposition").match(/filename="?([^";]+)/);
      return new File([call.response], name, { type: call.response.type });
    },
    // Says it where the visitor is looking: an open dialog hides the page's notes.
    say(text) {
      if (byId("export").open) {
        byId("export-note")?.remove();
        if (!text) return;
        const note = Object.assign(document.createElement("div"), { id: "export-note", className: "remarks", role: "alert" });
        note.append(Object.assign(document.createElement("p"), { textContent: text }));
        return byId("export").querySelector(".formats").after(note);
      }
      sparsedash.note(text ? [text] : []);
      if (text) byId("notes").scrollIntoView({ block: "nearest" });
    },
  };
})();
