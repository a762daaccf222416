"""Getting a view to other people: QR codes, and the preview that chat and mail programs show for a link."""

import io

import segno
from flask import Flask, Response, request
from markupsafe import Markup

from sparsedash.study.library import Library
from sparsedash.web.links import read_link
from sparsedash.web.shell import DESCRIPTION, tab_title

_LONGEST_ADDRESS = 1500


def preview_tags(library: Library, path: str, title: str) -> Markup:
    description, picture = DESCRIPTION, "preview.png"
    if exhibit := library.exhibits.get(path.removeprefix("figures/")):
        settings, _ = read_link(request.query_string.decode(errors="replace"), exhibit)
        title, description = tab_title(exhibit.name_at(settings)), exhibit.caption_at(settings)
        picture = f"thumbnails/{exhibit.id}.png"
    tags = {
        "og:title": title,
        "og:description": description,
        "og:image": f"{request.url_root}assets/{picture}",
        "twitter:card": "summary_large_image",
    }
    return Markup("\n").join(Markup('<meta property="{}" content="{}">').format(*tag) for tag in tags.items())


def serve_qr_codes(server: Flask) -> None:
    @server.get("/qr.svg")
    def qr_code() -> Response:
        address = request.args.get("address", "")
        if not 0 < len(address.encode()) <= _LONGEST_ADDRESS:
            return Response(f"address must have 1 to {_LONGEST_ADDRESS} bytes", 400, mimetype="text/plain")
        image = io.BytesIO()
        segno.make_qr(address, error="l", mask=0).save(image, kind="svg", light="#fff", omitsize=True)
        return Response(image.getvalue(), mimetype="image/svg+xml")
