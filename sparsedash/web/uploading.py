"""Receiving a visitor's files."""

from flask import Flask, Response, jsonify, request

from sparsedash.own.cells import PrivateJob, unpack
from sparsedash.own.uploads import KEPT_SECONDS
from sparsedash.web.hosting import at_most
from sparsedash.web.places import COOKIE, own_token
from sparsedash.web.service import Service

MOST_UPLOAD_BYTES = 256 * 2**20
TOO_LARGE = f"The limit here is {MOST_UPLOAD_BYTES // 2**20} MB; `sparsedash solve FILE` takes more."
_MOST_HELD_BYTES, _MOST_HELD_PER_ADDRESS = 4 * 2**30, 2**30
_MOST_FILES = 3
_PATIENCE_SECONDS = 120


def _refusal(message: str, status: int) -> tuple[Response, int]:
    return jsonify(message=message), status


def accept_uploads(server: Flask, service: Service) -> None:
    @server.route("/upload", methods=["POST", "DELETE"])
    @at_most(4)
    def upload() -> Response | tuple[Response, int]:
        # Another site can make a browser send a form, but not this header.
        if "X-Sparsedash" not in request.headers:
            return _refusal("Uploads come from the Your data page.", 403)
        if request.method == "DELETE":
            service.discard(own_token())
            return jsonify()
        if (request.content_length or 0) > MOST_UPLOAD_BYTES:
            return _refusal(TOO_LARGE, 413)
        request.max_content_length, request.max_form_parts = MOST_UPLOAD_BYTES, 10
        files = request.files.getlist("files")
        if not 0 < len(files) <= _MOST_FILES:
            return _refusal(f"Send one file, or up to {_MOST_FILES}: A, y and a true x.", 400)

        token = None
        try:
            held = service.uploads.bytes_held(), service.uploads.bytes_held(request.remote_addr or "")
            if held[0] > _MOST_HELD_BYTES or held[1] > _MOST_HELD_PER_ADDRESS:
                return _refusal(
                    "Uploads are limited to 1 GB per address and 4 GB in all. Try later, or run `sparsedash solve"
                    " FILE`.",
                    503,
                )
            folder = service.uploads.create(request.remote_addr or "")
            token = folder.name
            for place, file in enumerate(files):
                file.save(folder / f"upload-{place}")
        except OSError as error:
            service.discard(token)
            return _refusal(
                f"The server could not store the file: {error.strerror}. Try later, or run `sparsedash solve FILE`.",
                507,
            )
        names = [(file.filename or "")[-80:] for file in files]
        job = PrivateJob.of("The file reader", unpack, seconds=1.0, folder=folder, names=names)
        found = job.outcome(service.finish(token, {job: 1}, _PATIENCE_SECONDS))
        if (dataset := service.uploads.find(token)) is None:
            service.discard(token)
            return _refusal(
                str(found.get("fault", "The file could not be read. Save it again, or try another format.")), 400
            )

        service.discard(own_token())  # Only now, so that a bad file does not cost the visitor their good one.
        response = jsonify(estimates="estimates" in dataset.shapes)
        response.set_cookie(
            COOKIE, token, max_age=KEPT_SECONDS, httponly=True, samesite="Strict", secure=request.is_secure
        )
        return response
