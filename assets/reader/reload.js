// Reloads a served study when it has been saved. The link keeps the sliders, and the history keeps the place.
(() => {
  const { all, byId } = sparsedash;
  const POLL_MS = 500;
  const { edition } = byId("mistake").dataset;
  const blocks = () => all(".study > :not(.text), .study > .text > *");

  // Figures above it are redrawn and change height, so the place is a block of the page, and not a number of pixels.
  function reload() {
    const index = blocks().findIndex((block) => block.getBoundingClientRect().bottom > 0);
    const block = blocks()[index];
    history.replaceState({ place: scrollY && block && { id: block.id, index, top: block.getBoundingClientRect().top } }, "");
    history.scrollRestoration = "manual";
    location.reload();
  }

  async function poll() {
    const now = await fetch(`${sparsedash.root}edition`).then((response) => response.json()).catch(() => null);
    if (now && now.edition !== edition) return reload();
    if (now && byId("mistake").textContent !== now.mistake) byId("mistake").textContent = now.mistake;
    setTimeout(poll, now ? POLL_MS : 6 * POLL_MS);
  }

  addEventListener("load", () => {
    const place = history.state?.place;
    if (place) sparsedash.hold(byId(place.id) ?? blocks()[place.index], place.top);
    history.replaceState(null, "");
    // Any sooner, and the browser would still go back to its own number of pixels.
    setTimeout(() => (history.scrollRestoration = "auto"), POLL_MS);
    setTimeout(poll, POLL_MS);
  });
})();
