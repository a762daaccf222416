// The Share dialog of a study's page. The QR code is made here, since a published site has no server to ask.
(() => {
  const { byId, actions, dialogs } = sparsedash;
  const LIBRARY = "assets/vendor/qrcode-generator-2.0.4/qrcode.js";
  const [CELL, MARGIN] = [4, 16];

  actions.share = async (button) => {
    const figure = sparsedash.figureOf?.(document.querySelector(".current") ?? button);
    const link = String(dialogs.addressForOthers(sparsedash.links?.to(figure) ?? location.pathname));
    byId("share-link").textContent = link;
    dialogs.openShare(byId(sparsedash.source?.isLive ? "share-local" : "share-unpublished"));
    if (typeof qrcode !== "function") await sparsedash.load(LIBRARY);
    const code = qrcode(0, "L");
    code.addData(link);
    code.make();
    byId("share-qr").src = `data:image/svg+xml,${encodeURIComponent(code.createSvgTag(CELL, MARGIN))}`;
  };
  actions.copy = (button) => dialogs.copy(button, byId("share-link").textContent);
})();
