// Keeps the widgets and the state in step. The server has the last word on what is valid.
(() => {
  const { all, byId, setProps, actions } = sparsedash;
  let written = {}; // What each widget was last given, to tell a user's move from the echo of ours.
  let ratios = null; // M/N and L/N as last chosen; rounding at a small N would otherwise lose them.
  let revealed = null; // The folded box that was last the cursor.

  const state = () => sparsedash.live.state;
  const isLog = (name) => byId(`control-${name}`).dataset.log === "1";

  // The sizes follow from the ratios, so N keeps M/N and L/N, and L follows M down and back up.
  function coupled(name, text) {
    const next = { ...state(), [name]: text };
    if (!["N", "M", "L", "sweep"].includes(name) || !(next.N && next.M)) return { [name]: text };
    const ratioOf = (size) => Number(state()[`${size}_per_N`]) || state()[size] / state().N;
    const bounded = (size) => {
      const { low, high, ceiling } = byId(`control-${size}`).dataset;
      return Math.min(Math.max(Math.round(next[size]), low), high, next[ceiling] ?? Infinity);
    };
    const N = name === "N" ? bounded("N") : Number(next.N);
    ratios ??= { M: ratioOf("M"), L: ratioOf("L") };
    if (name in ratios) ratios[name] = bounded(name) / N;

    const changes = {};
    const kept = { M: ratios.M, ...(next.model === "sparse" && { L: Math.min(ratios.L, ratios.M) }) };
    for (const [size, ratio] of Object.entries(kept)) {
      const least = size === "M" && next.sweep !== "N" ? 2 : 1;
      const count = Math.max(least, Math.ceil(ratio * N - 0.5 - 1e-6));
      // Against N the whole curve depends on the ratio, so the link holds one that rounding has changed.
      const rounded = next.sweep === "N" && Math.abs(ratio * N - count) > 1e-6;
      Object.assign(changes, { [size]: String(count), [`${size}_per_N`]: rounded ? String(+ratio.toPrecision(10)) : "" });
    }
    return { ...changes, [name]: text };
  }

  function change(name, text) {
    const swapped = name === "sweep" && text === state().across && { across: state().sweep };
    const counted = name === "trials" && text && state().precision_db && { precision_db: "" }; // A number replaces the precision.
    sparsedash.live.move({ ...coupled(name, text), ...swapped, ...counted }, name);
  }

  function write(key, id, props) {
    const text = JSON.stringify(props);
    if (written[key]?.text !== text) setProps(id, props);
    written[key] = { ...props, text };
  }

  function showSlider(control, name, values) {
    const value = isLog(name) ? Math.log10(values[name]) : Number(values[name]);
    const { ceiling } = control.dataset;
    const top = values[ceiling] ?? sparsedash.live.tops[name];
    // A logarithmic value is rounded for the link; the thumb stays on its step.
    const near = Math.abs(written[`slider-${name}`]?.value - value) < (isLog(name) ? 0.02 : 1e-9);
    const props = { value: near ? written[`slider-${name}`].value : value, ...(top && { max: Number(top) }) };
    if (Number.isFinite(value)) write(`slider-${name}`, { slider: name }, props);
    if (top) byId(`top-${name}`).textContent = top;
    if (ceiling) {
      byId(`share-${name}`).textContent = `${+((100 * values[name]) / values.N).toFixed(1)}% of N`;
    }
    describe(control, values);
  }

  function describe(control, values) {
    const name = control.dataset.setting;
    const thumb = control.querySelector("[role=slider]");
    thumb?.setAttribute("aria-label", control.querySelector("label").textContent);
    thumb?.setAttribute("aria-valuetext", `${values[name]}${name === "snr" ? " dB" : ""}`);
  }

  const holds = (conditions, values) =>
    conditions.split("|").some((alternative) =>
      [...new URLSearchParams(alternative)].every(([name, wanted]) =>
        values[name]?.split(",").some((value) => wanted.split(",").includes(value)),
      ),
    );

  // A swept setting with no slider has its box as the cursor, so that box comes into view.
  function revealCursor() {
    const control = all(".fold .cursor").find((each) => !each.closest("[hidden]"));
    if (control && control !== revealed) {
      control.closest(".fold").open = true;
      const rail = control.closest(".rail");
      rail.scrollTop += Math.max(0, control.getBoundingClientRect().bottom + 12 - rail.getBoundingClientRect().bottom);
    }
    revealed = control;
  }

  function show(state) {
    const values = { ...state };
    for (const [name, top] of Object.entries(sparsedash.live.tops)) if (values[name] > top) values[name] = String(top);
    sparsedash.display.apply(values);
    all("[data-when]").forEach((element) => element.toggleAttribute("hidden", !holds(element.dataset.when, values)));
    all("option[data-when]").forEach((option) => (option.disabled = option.hidden)); // Safari lists hidden options.
    all("[data-pressed]").forEach((button) => button.setAttribute("aria-pressed", holds(button.dataset.pressed, values)));
    if (byId("pin")) byId("pin").textContent = values.pin ? "Unpin" : "Pin";
    if (byId("explore")) byId("explore").setAttribute("href", sparsedash.live.targets.explore ?? "./");
    for (const control of all("[data-setting]")) {
      const name = control.dataset.setting;
      if (!(name in values)) continue;
      if (control.classList.contains("slider")) showSlider(control, name, values);
      control.classList.toggle("cursor", name === values.sweep && (values.view ?? "curves") === "curves");
      const box = control.querySelector("[id^=box-]");
      if (box && box.value !== values[name] && !box.dataset.typing) setProps(box.id, { value: values[name] });
      if (byId(`select-${name}`)) byId(`select-${name}`).value = values[name];
      for (const tick of control.querySelectorAll("[role=checkbox]")) {
        tick.setAttribute("aria-checked", values[name].split(",").includes(tick.value));
      }
    }
    revealCursor();
    const preset = byId("select-preset");
    if (preset) {
      preset.value = `N=${values.N}&M=${values.M}&L=${values.L}`;
      if (!preset.value) preset.value = "";
    }
    const chips = all(".chips button:not([hidden], .withheld)");
    const first = chips.find((chip) => chip.value === values.sweep) ?? chips[0];
    if (first && !document.querySelector(".slider.chosen:not([hidden], .withheld)")) choose(first.value);
  }

  function choose(name) {
    all(".chips button").forEach((chip) => chip.setAttribute("aria-pressed", chip.value === name));
    all(".slider").forEach((control) => control.classList.toggle("chosen", control.dataset.setting === name));
  }

  function typed(box, name) {
    delete box.dataset.typing;
    const text = box.value.trim().replace("−", "-");
    if (text === state()[name]) return;
    if (text === "" ? box.placeholder : Number.isFinite(Number(text))) return change(name, text);
    sparsedash.note([`${name} must be a number${text && `, not “${text.slice(0, 40)}”`}; it is unchanged.`]);
    show(state());
  }

  actions.tick = (box) => {
    const control = box.closest("[data-setting]");
    const name = control.dataset.setting;
    const keys = state()[name].split(",");
    if (!keys.includes(box.value)) return change(name, [...keys, box.value].join(","));
    if (control.querySelectorAll("[aria-checked=true]:not([hidden])").length > 1) {
      return change(name, keys.filter((key) => key !== box.value).join(","));
    }
    sparsedash.note(["At least one method must stay on."]);
  };

  // These two replace several settings at once, so each gets an entry in the history.
  function apply(query) {
    const changes = Object.fromEntries(new URLSearchParams(query));
    sparsedash.trail.branch();
    if (["N", "M", "L"].some((size) => size in changes)) {
      ratios = null;
      Object.assign(changes, { M_per_N: "", L_per_N: "" });
    }
    const names = Object.keys(changes);
    sparsedash.live.move(changes, names.length === 1 ? names[0] : undefined);
  }

  function load(query) {
    sparsedash.trail.branch();
    sparsedash.live.load(query);
  }

  document.addEventListener("input", ({ target }) => {
    if (target.id.startsWith("box-")) target.dataset.typing = "1";
  });
  document.addEventListener("focusout", ({ target }) => {
    if (target.dataset?.typing) typed(target, target.closest("[data-setting]").dataset.setting);
  });
  document.addEventListener("keydown", ({ target, key }) => {
    if (key === "Enter" && target.dataset?.typing) typed(target, target.closest("[data-setting]").dataset.setting);
  });
  document.addEventListener("change", ({ target }) => {
    const name = target.closest("[data-setting]")?.dataset.setting;
    if (name === "preset") return target.value && apply(target.value);
    if (name && target.tagName === "SELECT") change(name, target.value);
    if (name === "sweep" && document.querySelector(`.chips [value="${target.value}"]:not([hidden])`)) choose(target.value);
  });
  // Thumbs load after the page does, and Dash gives them no name.
  new MutationObserver(() => {
    all("[role=slider]:not([aria-label])").forEach((thumb) => describe(thumb.closest(".slider"), state()));
  }).observe(document.body, { childList: true, subtree: true });

  window.dash_clientside.sparsedash.slid = () => {
    const { inputs_list, triggered } = window.dash_clientside.callback_context;
    // Picked out first, because acting on one move rewrites the sliders coupled to it.
    const moved = inputs_list[0].filter(
      ({ id, value }) =>
        (written[`slider-${id.slider}`]?.value ?? value) !== value && triggered.some((t) => t.prop_id.includes(`"${id.slider}"`)),
    );
    for (const { id, value } of moved) {
      const { text, ...props } = { ...written[`slider-${id.slider}`], value };
      written[`slider-${id.slider}`] = { ...props, text: JSON.stringify(props) };
      const number = isLog(id.slider) ? Number((10 ** value).toPrecision(2)) : value;
      change(id.slider, String(number));
    }
  };

  actions.chip = (chip) => choose(chip.value);
  actions.set = (button) => apply(button.value);
  actions.load = (button) => {
    load(button.value);
    scrollTo({ top: 0 });
  };
  // Another model, or another thing to estimate, brings its own defaults for all that the link does not hold.
  actions.mode = ({ value }) => {
    const [[name, choice]] = new URLSearchParams(value);
    const held = [...new URLSearchParams(sparsedash.live.latest.link)];
    const kept = held.filter(([key]) => (name === "model" ? ["snr", "seed"].includes(key) : key !== "pin"));
    if (state()[name] !== choice) load(String(new URLSearchParams([...kept, [name, choice]])));
  };
  actions.pin = () => {
    if (state().pin) sparsedash.trail.branch();
    sparsedash.live.move({ pin: state().pin ? "" : sparsedash.live.targets.pin }, "pin");
  };
  actions.draw = () => sparsedash.live.move({ draw: String(Number(state().draw) + 1) });

  sparsedash.controls = {
    show,
    change,
    forgetRatios: () => (ratios = null),
    reset() {
      written = {};
      ratios = null;
      Object.assign(sparsedash.live, { tops: {}, targets: {} });
    },
    // A click on a cell opens it, and one on a curve moves the cursor there. On a phone that only shows values.
    pick(point, { layout: { meta } }) {
      if (meta?.goes && point.customdata) return sparsedash.page.go(point.customdata);
      if (meta?.opens && point.customdata) return apply(point.customdata);
      if (byId(`control-${meta?.cursor}`) && !sparsedash.look().compact) change(meta.cursor, String(point.x));
    },
  };
})();
