// The conversation with the server: send the state, draw the reply, and ask again until it is done.
(() => {
  const { all, byId, setProps, actions } = sparsedash;
  const TAB = Math.random().toString(36).slice(2);
  const DRAG_MS = 250; // While a slider is dragged, a move waits this long for the reply to the one before.
  const LOST_MS = 3000;

  let place = null;
  let order = 0; // Counts moves.
  let calls = 0; // Only the latest request is listened to, so a reply is never drawn over a later one.
  let run = null;
  let sent = { order: 0, at: 0, answered: true }; // The last move that went to the server.
  let movedAt = 0;
  let timer;
  let shown = {};
  let greeting = []; // Notes for the page that is being opened.
  let frame = {}; // The last reply that had something to draw: its progress, and when it came.

  function later(action, delay) {
    clearTimeout(timer);
    timer = setTimeout(action, delay);
  }

  function send(progress = {}, patience = LOST_MS) {
    if (!place) return;
    if (sent.order !== order) sent = { order, at: performance.now(), answered: false };
    const body = { ...live.address(), tab: TAB, order, run, held: sparsedash.charts.heldRanges() };
    const call = { method: "POST", headers: { "Content-Type": "application/json" } };
    const number = ++calls;
    // Not a Dash callback: passing through Dash's store cost 70 ms a round trip. The timer below covers a failure.
    fetch("live", { ...call, body: JSON.stringify({ ...body, ...sparsedash.look(), ...progress }) })
      .then(async (response) => {
        if (response.status > 500) throw new Error("A proxy answered for a server that is away.");
        return response.ok ? response.json() : { status: "error", message: await response.text() };
      })
      .then(
        (reply) => number === calls && receive(reply),
        () => {},
      );
    // Each retry waits longer, so that a slow answer is not cut off for good.
    later(() => {
      setStatus({ status: "running", message: "No answer from the server. Trying again…" });
      send({}, Math.min(1.5 * patience, 5 * LOST_MS));
    }, patience);
  }

  function setStatus({ status, message, progress = 0 }) {
    const bar = byId("status");
    if (!bar) return;
    if (status !== "running") clearStale();
    bar.dataset.state = status;
    bar.dataset.long = performance.now() - movedAt > 2000 || run === true;
    byId("status-text").textContent = message;
    byId("progress").style.transform = `scaleX(${progress})`;
  }

  function refresh() {
    if (!place) return;
    order += 1;
    movedAt = performance.now();
    all("[data-live]").forEach((element) => element.classList.add("stale"));
    setStatus({ status: "running", message: "" });
    const wait = sent.answered ? 0 : sent.at + DRAG_MS - performance.now();
    if (wait > 0) later(send, wait);
    else send();
  }

  function move(changes, name) {
    // Run was pressed for these curves, so it outlasts a move that leaves them as they are.
    const sameCurves = ["scale", "metric", "present"].includes(name) || (name === live.state.sweep && name !== "N");
    if (!(run && sameCurves)) run = null;
    Object.assign(live.state, changes);
    place.query = null;
    sparsedash.note([]);
    sparsedash.controls.show(live.state);
    refresh();
  }

  function setContent(id, children) {
    const text = JSON.stringify(children);
    const target = shown[id] !== text && byId(id);
    if (target && "terms" in target.dataset) sparsedash.terms.write(target, children);
    else if (target) setProps(id, { children });
    shown[id] = text;
  }

  // With nothing on its way to replace it, what earlier settings left must go. A hidden part goes once it is shown.
  function clearStale() {
    for (const element of all("[data-live].stale").filter((each) => each.getClientRects().length)) {
      if (element.matches(".chart")) sparsedash.charts.clear(element);
      else setContent(element.id, "\u00a0");
      element.classList.remove("stale");
    }
  }

  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  function receive(reply) {
    if (reply.order === undefined) {
      clearTimeout(timer);
      if (!reply.outdated || !place) return setStatus(reply);
      // The choice of variables was made for the file that has gone.
      return live.go(place.path + (place.path === "data/compare" ? location.search : ""), [reply.message]);
    }
    if (!place) return;
    sent.answered = true;
    live.latest = reply;
    if (reply.order === order) {
      poll(reply);
      adopt(reply);
      if (reply.panels !== place.panels) return sparsedash.page.navigate();
    } else {
      send(); // A move was waiting for this reply, which is still newer than what is on screen.
    }
    draw(reply);
  }

  function poll({ again, pause, progress, hurry, charts, status }) {
    clearTimeout(timer);
    if (charts) frame = { seen: progress, at: performance.now() };
    const ask = () => send({ seen: frame.seen, age: (performance.now() - frame.at) / 1000, hurry, begun: status === "running" });
    if (again && pause) later(ask, pause);
    else if (again) ask();
  }

  function adopt(reply) {
    if (reply.notes.length) sparsedash.note(reply.notes);
    live.state = { ...reply.state };
    live.hasTrials = reply.has_trials ?? live.hasTrials;
    Object.assign(live.tops, reply.tops);
    Object.assign(live.targets, reply.targets);
    place.query = null;
    sparsedash.controls.show(live.state);
    sparsedash.page.setLink(reply.link);
  }

  async function draw(reply) {
    const current = () => reply.order === order;
    // A later reply to the same move leaves out what has not changed.
    const replaced = (laterPart) => live.latest !== reply && (laterPart || live.latest.order !== reply.order);
    await sparsedash.charts.ready;
    for (const [id, figure] of Object.entries(reply.charts ?? {})) {
      // Yielding between charts lets the first one show, and a newer reply take over.
      await nextTask();
      if (replaced(live.latest.charts?.[id])) continue;
      sparsedash.charts.draw(id, figure, reply.pending);
      if (current()) byId(id)?.classList.remove("stale");
    }
    if (replaced(live.latest.content)) return;
    for (const [id, children] of Object.entries(reply.content ?? {})) {
      setContent(id, children);
      if (current()) byId(id)?.classList.remove("stale");
    }
    if (current() && live.latest === reply) {
      setStatus(reply);
      document.dispatchEvent(new Event("sparsedash-drawn"));
    }
  }

  actions.run = () => {
    run = true;
    refresh();
  };
  actions.stop = () => {
    run = false;
    refresh();
  };
  document.addEventListener("sparsedash-resized", () => live.latest?.order === order && !live.latest.again && later(send, 100));
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && live.latest?.again) refresh();
  });

  const live = (sparsedash.live = {
    state: {},
    latest: null,
    hasTrials: false,
    tops: {},
    targets: {},
    move,
    refresh,
    // What the page shows now, even if nothing is drawn yet.
    address: () =>
      place && {
        path: place.path,
        query: place.query ?? new URLSearchParams(live.state).toString(),
        upload: document.querySelector("[data-upload]")?.dataset.upload,
      },
    go(address, notes) {
      greeting = notes;
      sparsedash.page.go(address);
    },
    // Replace the whole state with that of a link.
    load(query) {
      run = null;
      place.query = sparsedash.display.keptIn(query, live.state);
      sparsedash.controls.forgetRatios();
      sparsedash.note([]);
      refresh();
    },
    open(opened) {
      clearTimeout(timer);
      setStatus({ status: "running", message: "" });
      shown = {};
      sent.answered = true;
      live.state = { ...opened?.state };
      place = opened?.state ? { path: opened.path, panels: opened.panels } : null;
      if (place) {
        sparsedash.controls.reset();
        sparsedash.controls.show(live.state);
        live.load(opened.query);
      }
      if (opened && greeting.length) sparsedash.note(greeting.splice(0));
    },
  });
})();
