// The Export dialog of a study's figure, filled from the source.
(() => {
  const { all, actions, dialogs, files } = sparsedash;
  const IMAGES = ["pdf", "svg", "png"];
  let asked;

  actions.export = (button) => {
    const { source } = sparsedash;
    const [figure, panel] = [sparsedash.figureOf(button), button.value];
    asked = [figure, figure.state, panel];
    for (const link of all("#export [data-format]")) {
      const { format } = link.dataset;
      const lacks = format === "trials.csv" ? !figure.hasTrials : IMAGES.includes(format) && !figure.part(`${panel}-chart`);
      link.hidden = lacks || !source.formats.includes(format);
      link.href = "#";
    }
    const title = `${figure.element.dataset.label}, ${figure.part(`${panel}-title`).textContent}`;
    dialogs.openExport(title, source.command(...asked), source.rows(...asked));
  };

  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[data-format]");
    if (!link) return;
    event.preventDefault();
    if (link.ariaBusy) return;
    link.ariaBusy = "true";
    try {
      dialogs.save(await sparsedash.source.file(...asked, link.dataset.format));
      files.say("");
    } catch (error) {
      files.say(`The download failed: ${error.message}`);
    } finally {
      link.ariaBusy = null;
    }
  });
})();
