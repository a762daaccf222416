// Marks a table or an equation that is wider than its box, since a phone draws no scroll bar.
(() => {
  const BOX = ".table, .math.display";
  const watched = new WeakSet();

  function mark(box) {
    if (!box) return;
    const hidden = box.scrollWidth - box.clientWidth;
    box.classList.toggle("scrolls", hidden > 1);
    box.classList.toggle("more-left", box.scrollLeft > 1);
    box.classList.toggle("more-right", hidden - box.scrollLeft > 1);
  }

  // The mark changes the box's height, which an observer of that box may not do at once.
  const resizer = new ResizeObserver((entries) =>
    requestAnimationFrame(() => entries.forEach(({ target }) => mark(target.closest(BOX)))),
  );
  new MutationObserver(() => {
    for (const part of sparsedash.all(`${BOX}, :is(${BOX}) > *`).filter((part) => !watched.has(part))) {
      watched.add(part);
      resizer.observe(part);
    }
  }).observe(document.body, { childList: true, subtree: true });
  document.addEventListener("scroll", ({ target }) => mark(target.closest?.(BOX)), true);
})();
