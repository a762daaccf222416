// Dash loads the scripts in alphabetical order. Each adds its part to this object.
window.sparsedash = {
  actions: {},
  all: (selector, within = document) => [...within.querySelectorAll(selector)],
  byId: (id) => document.getElementById(id),
  // Strings among the children become text, never markup.
  element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  },
  setProps: (id, props) => window.dash_clientside.set_props(id, props),
};
window.dash_clientside = { ...window.dash_clientside, sparsedash: {} };

document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-action]");
  if (source) sparsedash.actions[source.dataset.action](source);
});
