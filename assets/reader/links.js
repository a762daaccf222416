// A view's link: the sliders that have moved, as in ?figure-2.L=4#figure-2, or ?L=4 for a figure that is alone.
(() => {
  const { figures, figureOf } = sparsedash;
  const MOST_NOTES = 6;
  const quote = (text) => `“${text.length > 40 ? `${text.slice(0, 37)}…` : text}”`;
  const keyOf = (figure, name) => (figure.alone ? name : `${figure.id}.${name}`);
  const sliders = new Map(figures.flatMap((figure) => Object.keys(figure.stops).map((name) => [keyOf(figure, name), [figure, name]])));

  function linkTo(figure, { presenting = false } = {}) {
    const query = new URLSearchParams();
    for (const [key, [{ state, start }, name]] of sliders) if (state[name] !== start[name]) query.set(key, state[name]);
    if (presenting) query.set("present", "yes");
    const anchor = figure && !figure.alone ? `#${figure.id}` : "";
    return location.pathname + (String(query) && `?${query}`) + anchor;
  }

  function write(figure) {
    const presenting = document.documentElement.matches(".presenting");
    history.replaceState(history.state, "", linkTo(figure, { presenting }) + (figure ? "" : location.hash));
  }

  function nearest(stops, typed) {
    const distance = (stop) => (stop === typed ? 0 : Math.abs(stop - (typed.trim() || NaN)));
    const [best] = stops.filter((stop) => Number.isFinite(distance(stop))).sort((a, b) => distance(a) - distance(b));
    return { value: best, isExact: best !== undefined && distance(best) === 0 };
  }

  function read() {
    const notes = [];
    for (const [key, typed] of new URLSearchParams(location.search)) {
      if (sliders.has(key)) {
        const [figure, name] = sliders.get(key);
        const { value = figure.start[name], isExact } = nearest(figure.stops[name], typed);
        figure.state[name] = value;
        if (!isExact) notes.push(`${figure.element.dataset.label}: ${name} does not stop at ${quote(typed)}; using ${value}.`);
      } else if (!["present", "v"].includes(key)) {
        notes.push(`There is no slider ${quote(key)}; it was ignored.`);
      }
    }
    figures.forEach(sparsedash.controls.show);
    if (!notes.length) return;
    sparsedash.note(notes.slice(0, MOST_NOTES));
    document.addEventListener("DOMContentLoaded", () => write());
  }

  document.addEventListener("sparsedash-moved", ({ target }) => write(figureOf(target)));
  sparsedash.links = { to: linkTo, write };
  read();
})();
