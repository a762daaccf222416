// The browser's history. Each entry holds a set-up in its address, and how far its page was scrolled.
(() => {
  const { byId } = sparsedash;
  const USER_SCROLLS = ["wheel", "touchstart", "pointerdown", "keydown"];
  let layout = null; // Names the page on screen, and marks the entries that it can show; null between pages.
  let shownQuery;
  let branching = false; // The next link gets an entry of its own.
  let linkTimer;
  let scrollTimer;

  // Safari limits how often the history may change, and then throws.
  function rewrite(address, state = history.state) {
    try {
      history.replaceState(state, "", address);
      return true;
    } catch {
      return false;
    }
  }

  const withQuery = (query) => Object.assign(new URL(location), { search: query });

  // Replacing keeps slider moves out of the history.
  function setLink(query) {
    clearTimeout(linkTimer);
    if (query !== location.search) {
      if (branching) history.pushState({ layout }, "", withQuery(query));
      else if (!rewrite(withQuery(query))) linkTimer = setTimeout(setLink, 1000, query);
    }
    branching = false;
    shownQuery = query;
  }

  function saveScroll() {
    clearTimeout(scrollTimer);
    if (layout && !holding) rewrite(location, { layout, top: scrollY });
  }

  // A move that the server has not answered yet is not in the address.
  function saveEntry() {
    const { state, latest } = sparsedash.live;
    const unanswered = Object.entries(state).some(([name, value]) => latest?.state[name] !== value);
    if (unanswered && !branching) rewrite(withQuery(new URLSearchParams(state)));
    saveScroll();
  }

  // Text and equations arrive after the page does, so the place is held until the visitor moves.
  let holding = null;
  new ResizeObserver(() => holding?.()).observe(document.body);
  for (const kind of USER_SCROLLS) addEventListener(kind, () => (holding = null), { capture: true, passive: true });

  function restoreScroll() {
    const top = history.state?.top;
    const section = top === undefined && location.hash && byId(location.hash.slice(1));
    const scroll = () => (section ? section.scrollIntoView() : scrollTo({ top: top ?? 0 }));
    holding = section || top ? scroll : null;
    scroll();
  }

  // An entry of the page on screen needs no new layout, so its folds stay open.
  function open() {
    clearTimeout(linkTimer);
    branching = false;
    if (!layout || history.state?.layout !== layout) return sparsedash.page.navigate();
    if (location.search !== shownQuery) sparsedash.live.load((shownQuery = location.search));
    restoreScroll();
  }

  history.scrollRestoration = "manual";
  addEventListener("scroll", () => {
    clearTimeout(scrollTimer);
    scrollTimer = setTimeout(saveScroll, 150);
  });
  addEventListener("popstate", ({ state }) => {
    clearTimeout(scrollTimer);
    // Presenter mode belongs to the talk, and not to the entries that it has left behind.
    if (state) rewrite(withQuery(sparsedash.display.presented(location.search)));
    open();
  });

  sparsedash.trail = {
    setLink,
    arrive(name) {
      layout = name;
      shownQuery = location.search;
      rewrite(location, { ...history.state, layout });
      restoreScroll();
    },
    leave() {
      clearTimeout(linkTimer);
      layout = holding = null;
    },
    push(address) {
      saveEntry();
      const isSection = address.hash && address.pathname === location.pathname;
      history.pushState(isSection ? { layout } : {}, "", address);
      open();
    },
    // Call before a change that wipes the set-up, so that Back undoes it.
    branch() {
      saveEntry();
      branching = true;
    },
  };
})();
