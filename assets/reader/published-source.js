// A source of frames and files that reads a published site. See source.js, and web/publishing/ for the files.
(() => {
  const MOST_UNPACKED = 24;
  const MOST_AHEAD = 24; // Chunks to fetch around one state.
  const loads = new Map(); // By path, the promise of a chunk's text.
  const received = new Map(); // The page itself brings the first.
  const unpacked = new Map(); // The same chunks as objects, the least recently used first.

  async function load(path) {
    if (received.has(path)) return received.get(path);
    if (!loads.has(path)) {
      const text = sparsedash.load(path).then(() => received.get(path) ?? Promise.reject(new Error()));
      const failed = () => {
        loads.delete(path);
        throw new Error("These results could not be loaded. Check the connection, or reload the page.");
      };
      loads.set(path, text.catch(failed));
    }
    return loads.get(path);
  }

  async function unpack(text) {
    const binary = atob(text);
    const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
    return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  }

  async function partsAt(path) {
    const text = await load(path);
    const parts = unpacked.get(path) ?? unpack(text);
    unpacked.delete(path);
    unpacked.set(path, parts);
    if (unpacked.size > MOST_UNPACKED) unpacked.delete(unpacked.keys().next().value);
    return parts;
  }

  // A copy of what lies at `keys`, with its shared parts put back. Plotly writes into what it is given.
  function pick(parts, keys) {
    const follow = (value) => (value?.$ === undefined ? value : parts[value.$]);
    function whole(stored) {
      const value = follow(stored);
      if (value === null || typeof value !== "object") return value;
      return Array.isArray(value) ? value.map(whole) : Object.fromEntries(Object.entries(value).map(([key, child]) => [key, whole(child)]));
    }
    return whole(keys.reduce((value, key) => follow(value)?.[key], parts.at(-1)));
  }

  function placeOf({ id, stops }, state) {
    const { folder, order, length } = sparsedash.source.index.figures[id];
    const number = order.reduce((sum, name) => sum * stops[name].length + stops[name].indexOf(state[name]), 0);
    return { path: `${folder}/${Math.floor(number / length)}.js`, within: number % length };
  }

  async function read(figure, state, ...keys) {
    const { path, within } = placeOf(figure, state);
    const parts = await partsAt(path);
    const refusal = pick(parts, [within, "refusal"]);
    if (refusal) throw new Error(refusal);
    return pick(parts, [within, ...keys]);
  }

  // Whatever one move of one slider can reach, the nearest first.
  function fetchAround(figure, state) {
    const moves = Object.entries(figure.stops).flatMap(([name, stops]) =>
      stops.map((stop, at) => [Math.abs(at - stops.indexOf(state[name])), placeOf(figure, { ...state, [name]: stop }).path]),
    );
    const paths = new Set(moves.sort(([a], [b]) => a - b).map(([, path]) => path));
    for (const path of [...paths].slice(0, MOST_AHEAD)) load(path).catch(() => {}); // A move there would try again.
  }

  function layoutFor({ compact, presenting, sizes }) {
    const { layouts } = sparsedash.source.index;
    const room = Math.max(...Object.values(sizes).map(([width]) => width));
    const suits = (layout) => layout.compact || (!compact && (presenting || !layout.presenting));
    return layouts.find((layout) => suits(layout) && layout.main[0] <= room) ?? layouts.at(-1);
  }

  // Plotly places a legend in fractions of the plot, so a stretched chart would push it off the edge.
  function stretch({ layout: { legend, margin, showlegend } }, drawn, shown) {
    if (!showlegend || !drawn || !shown) return;
    const margins = [margin.l + margin.r, margin.t + margin.b];
    ["x", "y"].forEach((axis, at) => {
      if (legend[axis] < 0) legend[axis] *= Math.max(drawn[at] - margins[at], 1) / Math.max(shown[at] - margins[at], 1);
    });
  }

  async function exported(figure, state, panel) {
    const found = await read(figure, state, "exports", panel);
    if (found.refusal) throw new Error(found.refusal);
    return found;
  }

  async function image(chart, format) {
    if (!chart) throw new Error("a table has no image. Its numbers are in the CSV.");
    const [width, height] = sparsedash.source.index.paper;
    const data = await Plotly.toImage(chart, { format, width, height, scale: format === "png" ? 3 : 1, imageDataOnly: true });
    return format === "svg" ? data : Uint8Array.from(atob(data), (character) => character.charCodeAt(0));
  }

  sparsedash.source = {
    receive: (path, text) => received.set(path, text),
    async frames({ figure, state, look, signal }, receive) {
      const frame = await read(figure, state, "frames", `${layoutFor(look).name}-${look.dark ? "dark" : "light"}`);
      for (const [panel, size] of Object.entries(frame.sizes)) {
        if (frame.charts[`${panel}-chart`]) stretch(frame.charts[`${panel}-chart`], size, look.sizes[panel]);
      }
      // Only once it is drawn, so that the first chart has the whole connection.
      await receive(frame);
      if (!signal.aborted) fetchAround(figure, state);
    },
    formats: ["svg", "png", "csv"],
    async file(figure, state, panel, format) {
      const { csv, chart } = await exported(figure, state, panel);
      const content = format === "csv" ? csv.pieces.join(csv.between) : await image(chart, format);
      return new File([content], `${figure.id}-${panel}.${format}`);
    },
    command: (figure, state, panel) => read(figure, state, "exports", panel, "command"),
    rows: async (figure, state, panel) => (await exported(figure, state, panel)).rows,
  };
})();
