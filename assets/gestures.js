// Moves that are not a widget's own: playing through the iterations, and dragging a lesson's cursor in its chart.
(() => {
  const { byId, actions } = sparsedash;
  const STEP_MS = 280;
  let playing = false;

  function setPlaying(on) {
    playing = on;
    if (byId("play")) byId("play").textContent = on ? "Pause" : "Play";
  }

  function advance() {
    const { state, tops } = sparsedash.live;
    if (!playing || state.view !== "draw" || Number(state.step) >= tops.step) return setPlaying(false);
    sparsedash.controls.change("step", String(Number(state.step) + 1));
  }

  actions.play = () => {
    const { state, tops } = sparsedash.live;
    setPlaying(!playing);
    if (playing && Number(state.step) >= tops.step) sparsedash.controls.change("step", "1");
    else advance();
  };
  document.addEventListener("sparsedash-drawn", () => playing && setTimeout(advance, STEP_MS));

  let dragged = null;
  document.addEventListener("pointerdown", ({ target, pointerType }) => {
    const plot = target.closest?.(".js-plotly-plot");
    dragged = pointerType === "mouse" && byId(`control-${plot?.layout.meta?.drag}`) ? plot : null;
  });
  document.addEventListener("pointerup", (event) => {
    follow(event);
    dragged = null;
  });
  document.addEventListener("pointermove", follow);

  function follow({ clientX }) {
    if (!dragged) return;
    const name = dragged.layout.meta.drag;
    const { low, high, step } = byId(`control-${name}`).dataset;
    // These charts have fixed margins and a linear axis.
    const { margin, width, xaxis } = dragged.layout;
    const share = (clientX - dragged.getBoundingClientRect().left - margin.l) / (width - margin.l - margin.r);
    const at = xaxis.range[0] + share * (xaxis.range[1] - xaxis.range[0]);
    const value = String(+Math.min(Math.max(Math.round(at / step) * step, low), high).toFixed(6));
    if (value !== sparsedash.live.state[name]) sparsedash.controls.change(name, value);
  }
})();
