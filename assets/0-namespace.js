// Dash loads the scripts in alphabetical order. Each adds its part to this object.
window.sparsedash = {
  actions: {},
  all: (selector) => [...document.querySelectorAll(selector)],
  byId: (id) => document.getElementById(id),
  setProps: (id, props) => window.dash_clientside.set_props(id, props),
};
window.dash_clientside = { ...window.dash_clientside, sparsedash: {} };

document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-action]");
  if (source) sparsedash.actions[source.dataset.action](source);
});
