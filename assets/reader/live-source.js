// A source of frames and files that asks the server. See source.js.
(() => {
  const { root, files } = sparsedash;
  const TAB = Math.random().toString(36).slice(2);
  const RETRY_MS = 2000;
  const LOST = { status: "running", message: "No answer from the server. Trying again…", again: true, pause: RETRY_MS };
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  let moves = 0;

  async function post(body) {
    const call = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`${root}live`, call);
    if (response.status > 500) return LOST; // A proxy answered for a server that is away.
    return response.ok ? response.json() : { status: "error", message: await response.text() };
  }

  const get = (figure, state, name) => files.request("GET", `${root}export/${figure.path}/${name}?${new URLSearchParams(state)}`);
  const textOf = async (call) => (await call).response.text();

  sparsedash.source = {
    isLive: true,
    async frames({ figure, state, look: { presenting, ...look }, run, signal }, receive) {
      const query = String(new URLSearchParams({ ...state, present: presenting ? "yes" : "no" }));
      // The server keeps one demand for each tab, so each figure counts as a tab.
      const tab = `${TAB}-${sparsedash.figures.indexOf(figure)}`;
      const asked = { path: figure.path, query, tab, order: ++moves, run, ...look };
      let known = {};
      let drawn = {};
      while (!signal.aborted) {
        const reply = await post({ ...asked, ...known }).catch(() => LOST);
        await receive(reply);
        if (!reply.again) return;
        if (reply.charts) drawn = { seen: reply.progress, at: performance.now() };
        await sleep(reply.pause);
        const age = (performance.now() - drawn.at) / 1000 || 0;
        known = { seen: drawn.seen, age, hurry: reply.hurry, begun: reply.status === "running" };
      }
    },
    formats: ["pdf", "svg", "png", "csv", "trials.csv", "tex"],
    file: (figure, state, panel, format) => get(figure, state, `${panel}.${format}`).then(files.received),
    command: (figure, state, panel) => textOf(get(figure, state, `${panel}.txt`)),
    rows: async (figure, state, panel) => JSON.parse(await textOf(get(figure, state, `${panel}.brief.json`))).rows,
  };
})();
