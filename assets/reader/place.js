// Keeps a block of the page where it is on the screen, while the sentences and equations above it come in.
(() => {
  const { style } = document.documentElement;
  let held = null;

  function adjust() {
    if (!held) return;
    scrollBy(0, held.block.getBoundingClientRect().top - held.top);
    held.at = scrollY;
  }

  // It holds until the reader scrolls. The browser's own anchoring would pass for that, and Safari has none.
  sparsedash.hold = (block, top) => {
    held = block && { block, top };
    style.overflowAnchor = held ? "none" : "";
    adjust();
  };
  addEventListener("scroll", () => held && scrollY !== held.at && sparsedash.hold(null));
  new ResizeObserver(() => held?.at === scrollY && adjust()).observe(document.body);

  const target = document.querySelector(":target") ?? sparsedash.byId(location.hash.slice(1));
  if (target && performance.getEntriesByType("navigation")[0]?.type === "navigate") {
    sparsedash.hold(target, parseFloat(getComputedStyle(target).scrollMarginTop));
  }
})();
