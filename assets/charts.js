// Draws the server's figures. Old curves stay, dimmed, until their replacements arrive.
(() => {
  const CONFIG = { displayModeBar: false, showSendToCloud: false, displaylogo: false, doubleClick: false, showTips: false };
  const DIMMED = 0.25;
  const ready = new Promise((resolve) =>
    window.Plotly ? resolve() : sparsedash.byId("plotly-script").addEventListener("load", resolve),
  );

  function fit(plot, { width, height }) {
    const drawn = plot.layout;
    if (drawn && width && (Math.abs(width - drawn.width) > 1 || Math.abs(height - drawn.height) > 1)) {
      Plotly.relayout(plot, { width, height });
      plot.dispatchEvent(new Event("sparsedash-resized", { bubbles: true }));
    }
  }
  const resizer = new ResizeObserver((entries) => entries.forEach(({ target, contentRect }) => fit(target, contentRect)));

  function create(holder) {
    const plot = holder.appendChild(document.createElement("div"));
    resizer.observe(plot);
    return plot;
  }

  function draw(id, figure, pending) {
    const holder = sparsedash.byId(id);
    if (!holder?.clientWidth) return;
    const fresh = !holder.firstChild;
    const plot = holder.firstChild ?? create(holder);
    const text = JSON.stringify([figure, pending]);
    if (plot.lastDrawn === text) return;
    plot.lastDrawn = text;
    const sameAxes = plot.layout?.meta?.axes && plot.layout.meta.axes === figure.layout.meta?.axes;
    const old = sameAxes ? plot.data.filter((trace) => pending.includes(trace.legendgroup)) : [];
    const data = [...old.map((trace) => ({ ...trace, opacity: DIMMED, hoverinfo: "skip", hovertemplate: null })), ...figure.data];
    Plotly.react(plot, data, { ...figure.layout, width: plot.clientWidth, height: plot.clientHeight }, CONFIG);
    if (fresh) plot.on("plotly_click", (click) => sparsedash.controls.pick(click.points[0], plot));
  }

  const plots = (within) => sparsedash.all(".chart > .js-plotly-plot", within);

  function remove(plot) {
    resizer.unobserve(plot);
    Plotly.purge(plot);
    plot.remove();
  }

  sparsedash.charts = {
    ready,
    draw,
    clear: (holder) => [...holder.children].forEach(remove),
    heldRanges: (within) => Object.assign({}, ...plots(within).map((plot) => plot.layout?.meta?.ranges)),
    discard() {
      resizer.disconnect();
      plots().forEach(remove);
    },
  };
})();
