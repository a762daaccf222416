// The figures of a page. Each holds a state, asks the source for its frames, and draws them.
(() => {
  const { all, element, actions, charts } = sparsedash;
  const LONG_MS = 2000;
  const RESIZE_MS = 120;
  const PAPER_PIXELS = 670;
  const nextTask = () => new Promise((resolve) => setTimeout(resolve));

  class Figure {
    run = null;
    hasTrials = false;
    asked = null; // The controller of the latest request.

    constructor(node) {
      const sliders = all(".slider", node).map(({ dataset }) => dataset);
      const bySlider = (read) => Object.fromEntries(sliders.map((slider) => [slider.setting, read(slider)]));
      Object.assign(this, { element: node, id: node.id, path: node.dataset.figure, alone: node.matches(".explore") });
      this.stops = bySlider((slider) => JSON.parse(slider.stops));
      this.start = bySlider((slider) => slider.start);
      this.state = { ...this.start };
      node.addEventListener("sparsedash-resized", () => {
        clearTimeout(this.resizing);
        this.resizing = setTimeout(() => this.lookAgain(), RESIZE_MS);
      });
    }

    part(name) {
      return this.element.querySelector(`[data-part="${CSS.escape(name)}"]`);
    }

    look() {
      return { ...sparsedash.look(this.element), presenting: this.element.matches(".presenting .current") };
    }

    allows(changes) {
      return Object.entries(changes).every(([name, value]) => Object.hasOwn(this.stops, name) && this.stops[name].includes(value));
    }

    move(changes) {
      if (Object.entries(changes).every(([name, value]) => this.state[name] === value)) return;
      this.state = { ...this.state, ...changes };
      this.run = null;
      this.element.dispatchEvent(new Event("sparsedash-moved", { bubbles: true }));
      this.refresh();
    }

    // Whether it is on show, and has not been asked for in its present look.
    get isDue() {
      return this.element.clientWidth > 0 && this.drawnLook !== JSON.stringify(this.look());
    }

    async lookAgain() {
      if (this.isDue) await this.refresh();
    }

    async refresh() {
      this.asked?.abort();
      const { signal } = (this.asked = new AbortController());
      this.askedAt = performance.now();
      this.drawnLook = JSON.stringify(this.look());
      all("[data-live]", this.element).forEach((part) => part.classList.add("stale"));
      this.setStatus({ status: "running" });
      const look = { ...this.look(), held: charts.heldRanges(this.element) };
      let drawing;
      try {
        const request = { figure: this, state: this.state, look, run: this.run, signal };
        await sparsedash.source.frames(request, (frame) => (drawing = this.draw(frame, signal)));
        await drawing;
      } catch (error) {
        if (!signal.aborted) this.setStatus({ status: "error", message: error.message });
      }
    }

    async draw(frame, signal) {
      await charts.ready;
      if (signal.aborted) return;
      this.hasTrials = frame.has_trials ?? this.hasTrials;
      for (const [name, children] of Object.entries(frame.content ?? {})) {
        const part = this.part(name);
        if (part && "terms" in part.dataset) sparsedash.terms.write(part, children);
        else part?.replaceChildren(...this.nodes(children));
        part?.classList.remove("stale");
      }
      if (frame.content && (frame.status ?? "done") === "done") {
        // Which panels there are can depend on the state.
        for (const title of all(".card > .bar > h2", this.element)) title.closest(".card").hidden = !(title.dataset.part in frame.content);
      }
      for (const [name, chart] of Object.entries(frame.charts ?? {})) {
        charts.draw(this.part(name)?.id, chart, frame.pending ?? []);
        this.part(name)?.classList.remove("stale");
        // Yielding between charts lets the first one show, and a newer move take over.
        await nextTask();
        if (signal.aborted) return;
      }
      this.setStatus(frame);
      this.element.dispatchEvent(new CustomEvent("sparsedash-drawn", { bubbles: true, detail: frame }));
    }

    // A frame's content is text, or Dash's description of HTML elements. A button stays only if sliders can do its job.
    nodes(content) {
      return [content ?? []].flat().flatMap((child) => {
        if (!child?.type) return String(child ?? "");
        const { children, ...props } = child.props;
        if (child.type === "Button" && !this.allows(changesOf(props))) return [];
        const node = element(child.type, ...this.nodes(children));
        for (const [name, value] of Object.entries(props)) node.setAttribute(name === "className" ? "class" : name, value);
        return node;
      });
    }

    setStatus({ status = "done", message = "", progress = 0 }) {
      // With nothing on its way to replace it, what an earlier state left must go.
      for (const part of status === "running" ? [] : all(".stale", this.element)) {
        if (part.matches(".chart")) charts.clear(part);
        else part.replaceChildren("\u00a0");
        part.classList.remove("stale");
      }
      Object.assign(this.part("status").dataset, { state: status, long: this.run || performance.now() - this.askedAt > LONG_MS });
      this.part("status-text").textContent = message;
      this.part("progress").style.transform = `scaleX(${progress})`;
    }
  }

  const changesOf = ({ value }) => Object.fromEntries(new URLSearchParams(value));
  const figures = (sparsedash.figures = all("[data-figure]").map((node) => new Figure(node)));
  const figureOf = (sparsedash.figureOf = (node) => figures.find((figure) => figure.element.contains(node)));

  const running = (run) => (button) => Object.assign(figureOf(button), { run }).refresh();
  actions.run = running(true);
  actions.stop = running(false);
  actions.set = (button) => figureOf(button).move(changesOf(button));
  actions.reset = (button) => figureOf(button).move(figureOf(button).start);

  // Those near the screen are drawn at once. The rest follow one at a time, so that all are there to print.
  const near = new Set();
  let catchingUp = false;
  async function catchUp() {
    const first = [...near].map((figure) => figure.lookAgain());
    if (catchingUp) return;
    catchingUp = true;
    await Promise.all(first);
    for (let next; (next = figures.find((figure) => figure.isDue)); ) await next.refresh();
    catchingUp = false;
  }
  const watcher = new IntersectionObserver(
    (entries) => {
      entries.forEach(({ target, isIntersecting }) => near[isIntersecting ? "add" : "delete"](figureOf(target)));
      catchUp();
    },
    { rootMargin: "400px" },
  );
  // By then the link has been read, and the source is there.
  document.addEventListener("DOMContentLoaded", () => {
    figures.forEach((figure) => watcher.observe(figure.element));
    document.addEventListener("sparsedash-look", catchUp);
  });

  // Printing cannot wait for new frames, so each chart keeps the shape that it has, and is shrunk to fit the paper.
  addEventListener("beforeprint", () => {
    document.documentElement.classList.toggle("dark-charts", sparsedash.look().dark);
    for (const { element: node } of figures) {
      node.style.setProperty("--zoom", Math.min(1, PAPER_PIXELS / node.clientWidth));
      for (const chart of all(".chart", node)) chart.style.cssText = `--width: ${chart.clientWidth}px; --height: ${chart.clientHeight}px`;
    }
  });
})();
