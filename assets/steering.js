// A clicker sends arrows and page keys to the page as a whole. Up and down choose a slider; the rest move it.
sparsedash.steer = (event, sliders, move) => {
  const active = event.target.closest(".slider") ?? sliders.find((slider) => slider.matches(".cursor")) ?? sliders[0];
  const turn = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const step = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 }[event.key];
  if (!active || !(turn || step)) return;
  event.preventDefault();
  event.stopPropagation();
  const thumb = (turn ? sliders.at((sliders.indexOf(active) + turn) % sliders.length) : active).querySelector("[role=slider]");
  thumb.focus();
  if (step) move(thumb, step);
};
