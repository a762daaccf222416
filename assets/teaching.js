// Presenter mode, links that show only some controls, and the Share dialog.
(() => {
  const { all, byId, actions } = sparsedash;
  const root = document.documentElement;
  const DISPLAY = ["present", "embed", "controls"];
  const visibleSliders = () => all(".slider").filter((slider) => slider.offsetParent);

  function apply(state) {
    const chosen = state.controls ? state.controls.split(",") : null;
    root.classList.toggle("presenting", state.present === "yes");
    root.classList.toggle("embedded", state.embed === "yes");
    root.classList.toggle("limited", Boolean(chosen));
    for (const element of all(".sliders .slider, .chips button")) {
      const withheld = Boolean(chosen) && !chosen.includes(element.dataset.setting ?? element.value);
      element.classList.toggle("withheld", withheld);
    }
    byId("present").ariaPressed = state.present === "yes";
  }

  actions.present = () => {
    const { state, move } = sparsedash.live;
    if (!("present" in state)) return sparsedash.page.go("./?present=yes");
    move({ present: state.present === "yes" ? "no" : "yes" }, "present");
  };

  // A clicker sends arrows and page keys to the page as a whole. Up and down choose a slider; the rest move it.
  document.addEventListener("keydown", (event) => {
    if (!root.classList.contains("presenting") || !event.isTrusted || event.ctrlKey || event.metaKey) return;
    if (event.target.closest("input, select, dialog")) return;
    if (event.key === "Escape") return actions.present();
    if (event.key === "q") return actions.share();
    const sliders = visibleSliders();
    const active = event.target.closest(".slider") ?? sliders.find((slider) => slider.matches(".cursor")) ?? sliders[0];
    const turn = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const key = { ArrowLeft: "ArrowLeft", PageUp: "ArrowLeft", ArrowRight: "ArrowRight", PageDown: "ArrowRight" }[event.key];
    if (!active || !(turn || key)) return;
    event.preventDefault();
    event.stopPropagation();
    const thumb = (turn ? sliders.at((sliders.indexOf(active) + turn) % sliders.length) : active).querySelector("[role=slider]");
    thumb.focus();
    if (key) thumb.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }, true);

  const isLocal = () => ["localhost", "127.0.0.1", "[::1]", "0.0.0.0"].includes(location.hostname);

  function showShare() {
    const { network } = document.body.dataset;
    const address = new URL(location.pathname + location.search, isLocal() && network ? network : location.origin);
    const boxes = all("#share-controls input");
    const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
    address.searchParams.delete("present");
    if (chosen.length < boxes.length) address.searchParams.set("controls", chosen.join(",") || "none");
    const readable = () => String(address).replaceAll("%2C", ",");
    byId("share-link").textContent = readable();
    byId("share-qr").src = `qr.svg?${new URLSearchParams({ address: readable() })}`;
    address.searchParams.set("embed", "yes");
    const frame = Object.assign(document.createElement("iframe"), { title: document.title, width: "100%", height: 720 });
    frame.setAttribute("src", readable());
    byId("share-embed").textContent = frame.outerHTML;
    byId("share-local").hidden = !isLocal() || Boolean(network);
  }

  actions.share = () => {
    const offered = all(".sliders .slider:not([hidden], .withheld)").map((slider) => {
      const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: true, value: slider.dataset.setting });
      const label = document.createElement("label");
      label.append(box, slider.querySelector("label").textContent);
      return label;
    });
    byId("share-controls").replaceChildren(...offered);
    showShare();
    byId("share").showModal();
  };
  document.addEventListener("change", ({ target }) => target.closest("#share-controls") && showShare());

  sparsedash.display = {
    apply,
    // The way the page is shown outlasts a change of what it shows.
    keptIn(query, state) {
      const kept = new URLSearchParams(query);
      DISPLAY.forEach((name) => state[name] && state[name] !== "no" && !kept.has(name) && kept.set(name, state[name]));
      return String(kept);
    },
  };
})();
