// Where a study's page gets its results. Another script must put its own functions in `sparsedash.source`:
// live-source.js asks a server, and a published site reads its files.
//
// `figure` has `id`, `path` (its address in the source), `element`, `stops` (each slider's values, by name) and
// `part(name)`, which finds an element such as "mse-chart". `state` is one of those values for each slider. Values are
// text, as `params.spell` writes them. `panel` is a name such as "mse". A function that fails rejects with an Error
// whose message is fit to show.
//
//   frames({ figure, state, look, run, signal }, receive) -> Promise
//     Calls `receive(frame)` once or more, and resolves after the last. A frame is what `web/content.present` makes, as
//     JSON. It may add `status` ("done" if left out), `message` and `progress`. `look` has `dark`, `compact`,
//     `presenting`, `sizes` (each chart's [width, height], by panel) and `held`. `run` is true after Run and false after
//     Stop. `signal` aborts when the figure has moved on; frames that come after that are ignored.
//   isLive                                True if a server computes the frames.
//   formats                               The files on offer, of "pdf", "svg", "png", "csv", "trials.csv" and "tex".
//   file(figure, state, panel, format)    -> Promise of a File
//   command(figure, state, panel)         -> Promise of the text that makes the panel again
//   rows(figure, state, panel)            -> Promise of its numbers, as a list of objects
sparsedash.source = null;

// The way from this page to the site's root: "", or such as "../../".
sparsedash.root = document.documentElement.dataset.root;

// Runs a script, given from the site's root. Unlike fetch, this works in a folder on disk.
sparsedash.load = (address) =>
  new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${address} could not be loaded.`));
    document.head.append(Object.assign(sparsedash.element("script"), { src: sparsedash.root + address, onload, onerror }));
  });
