// Sliders that stop at a list of values. Each is the browser's own range input, over the places in that list.
(() => {
  const { all, actions, figureOf } = sparsedash;

  function show(figure) {
    for (const slider of all(".slider", figure.element)) {
      const name = slider.dataset.setting;
      const place = figure.stops[name].indexOf(figure.state[name]);
      const input = slider.querySelector("input");
      const stops = all(".stops > span", slider);
      input.value = place;
      input.setAttribute("aria-valuetext", stops[place].dataset.text);
      slider.querySelector(".value").textContent = stops[place].dataset.text;
      slider.style.setProperty("--share", place / (stops.length - 1 || 1));
      stops.forEach((stop, at) => stop.classList.toggle("here", at === place));
    }
  }

  function moveTo(node, place) {
    const [figure, name] = [figureOf(node), node.closest(".slider").dataset.setting];
    if (place in figure.stops[name]) figure.move({ [name]: figure.stops[name][place] });
  }

  document.addEventListener("input", ({ target }) => target.matches(".slider input") && moveTo(target, target.valueAsNumber));
  document.addEventListener("sparsedash-moved", ({ target }) => show(figureOf(target)));

  // A tap on a label goes to its stop. So does one on the track, which an iPhone would ignore.
  let dragged = false;
  document.addEventListener("pointerdown", () => (dragged = false));
  document.addEventListener("input", () => (dragged = true));
  document.addEventListener("click", ({ target, clientX, detail }) => {
    const track = target.closest(".track");
    if (!track || dragged || !detail) return;
    const { left, width } = track.querySelector(".stops").getBoundingClientRect();
    const input = track.querySelector("input");
    input.focus();
    moveTo(input, Math.round(Math.min(Math.max((clientX - left) / width, 0), 1) * input.max));
  });

  actions.chip = (chosen) => {
    const group = chosen.closest(".sliders");
    all(".chips button", group).forEach((chip) => (chip.ariaPressed = chip === chosen));
    all(".slider", group).forEach((slider) => slider.classList.toggle("chosen", slider.dataset.setting === chosen.value));
  };

  sparsedash.controls = {
    show,
    step: (input, by) => moveTo(input, input.valueAsNumber + by),
    // A click on a chart moves its cursor, if a slider stops there.
    pick(point, plot) {
      const [figure, changes] = [figureOf(plot), { [plot.layout.meta?.cursor]: String(point.x) }];
      if (figure.allows(changes) && !sparsedash.look().compact) figure.move(changes);
    },
  };
})();
