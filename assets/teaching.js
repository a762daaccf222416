// Presenter mode, links that show only some controls, and the Share dialog.
(() => {
  const { all, byId, actions } = sparsedash;
  const root = document.documentElement;
  const DISPLAY = ["present", "embed", "controls"];
  const visibleSliders = () => all(".slider").filter((slider) => slider.offsetParent);

  const isPresenting = () => root.classList.contains("presenting");
  let display = {}; // A list has no state, and nor has a page that is still on its way.

  function apply(state) {
    display = Object.fromEntries(DISPLAY.map((name) => [name, state[name]]));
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

  function presented(query) {
    const kept = new URLSearchParams(query);
    if (isPresenting() === (kept.get("present") === "yes")) return query;
    if (isPresenting()) kept.set("present", "yes");
    else kept.delete("present");
    return String(kept) && `?${kept}`;
  }

  actions.present = () => {
    const present = isPresenting() ? "no" : "yes";
    if ("present" in sparsedash.live.state) return sparsedash.live.move({ present }, "present");
    apply({ ...display, present });
    sparsedash.trail.setLink(presented(location.search));
  };

  // The menu of questions closes on any click but that on its own button.
  document.addEventListener("click", ({ target }) => {
    const button = byId("claims-button");
    if (button && target !== button) button.ariaExpanded = "false";
  });
  // A menu that has been used gives the keys back.
  document.addEventListener("change", ({ target }) => isPresenting() && target.matches("select") && target.blur());

  document.addEventListener("keydown", (event) => {
    if (!isPresenting() || !event.isTrusted || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("dialog") || (event.target.matches("select") && /^Arrow(Up|Down)$/.test(event.key))) return;
    if (event.target.matches("input")) {
      // These keys end the typing, which applies it, and go back to the slider.
      if (!/^(Enter|Escape|Page(Up|Down)|Arrow(Up|Down))$/.test(event.key)) return;
      const edited = event.target.dataset.typing;
      event.target.blur();
      event.target.closest(".slider")?.querySelector("[role=slider]").focus();
      if (edited) return event.preventDefault();
    }
    const menu = document.querySelector("#claims-button[aria-expanded=true]");
    if (event.key === "Escape") return menu ? actions.menu(menu) : actions.present();
    if (event.key.toLowerCase() === "q") return actions.share();
    sparsedash.steer(event, visibleSliders(), (thumb, step) =>
      thumb.dispatchEvent(new KeyboardEvent("keydown", { key: step < 0 ? "ArrowLeft" : "ArrowRight", bubbles: true })),
    );
  }, true);

  function showShare() {
    const address = sparsedash.dialogs.addressForOthers(location.pathname + location.search);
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
    byId("share-embed").textContent = sparsedash.page.isEmbeddable() ? frame.outerHTML : "";
    byId("share-embed").hidden = !sparsedash.page.isEmbeddable();
    byId("share-unframed").hidden = sparsedash.page.isEmbeddable();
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
    sparsedash.dialogs.openShare();
  };
  document.addEventListener("change", ({ target }) => target.closest("#share-controls") && showShare());

  sparsedash.display = {
    apply,
    presented,
    // The way the page is shown outlasts a change of what it shows.
    keptIn(query, changes) {
      const state = { ...display, ...changes };
      const kept = new URLSearchParams(query);
      DISPLAY.forEach((name) => state[name] && state[name] !== "no" && !kept.has(name) && kept.set(name, state[name]));
      return String(kept);
    },
  };
})();
