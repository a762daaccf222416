// Presenter mode: one figure fills the screen, and the keys move its sliders or go to the next figure.
(() => {
  const { all, byId, actions, figures, figureOf } = sparsedash;
  const root = document.documentElement;
  let current = null;

  function present(figure) {
    const last = current;
    current = figure;
    root.classList.toggle("presenting", Boolean(figure));
    figures.forEach((each) => each.element.classList.toggle("current", each === figure));
    byId("present").ariaPressed = Boolean(figure);
    const { element, alone } = figure ?? last;
    (element.querySelector("[role=slider]") ?? element).focus({ preventScroll: true });
    if (!alone) element.scrollIntoView();
    sparsedash.links.write(figure ?? last);
    document.dispatchEvent(new Event("sparsedash-look"));
  }

  const inView = () => figures.find(({ element }) => element.getBoundingClientRect().bottom > innerHeight / 3) ?? figures.at(-1);
  const turn = (by) => present(figures[figures.indexOf(current) + by] ?? current);

  actions.present = (button) => present(current ? null : (figureOf(button) ?? inView()));
  actions.turn = ({ value }) => turn(Number(value));

  function onKey(event) {
    if (!current || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const sliders = all(".slider", current.element).filter((slider) => slider.offsetParent);
    const key = event.key.toLowerCase();
    // A clicker has only the page keys. They go through a slider's stops, and then on to the next figure.
    const input = (event.target.closest(".slider") ?? sliders[0])?.querySelector("input");
    const ended = { pageup: !input || input.value === input.min, pagedown: !input || input.value === input.max };
    const by = { n: 1, p: -1, ...(!input && { arrowright: 1, arrowleft: -1 }), pageup: -ended.pageup, pagedown: +ended.pagedown }[key];
    if (key === "escape") return present(null);
    if (key === "q") return actions.share(current.element);
    if (!by) return sparsedash.steer(event, sliders, sparsedash.controls.step);
    event.preventDefault();
    turn(by);
  }
  document.addEventListener("keydown", onKey, true);

  if (new URLSearchParams(location.search).get("present") === "yes") {
    present(figures.find(({ id }) => `#${id}` === location.hash) ?? figures[0]);
  }
})();
