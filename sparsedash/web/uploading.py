"""Receiving a visitor's files."""

import secrets
import time

from flask import Flask, Response, abort, jsonify, make_response, request
from werkzeug.datastructures import FileStorage
from werkzeug.exceptions import ClientDisconnected

from sparsedash.web.hosting import path_prefix
from sparsedash.web.links import read_link
from sparsedash.web.own.comparison import comparison_exhibit
from sparsedash.web.own.jobs import PrivateJob, unpack
from sparsedash.web.own.tags import remember_draws
from sparsedash.web.own.uploads import KEPT_SECONDS, Dataset
from sparsedash.web.places import COMPARE, COOKIES, YOUR_FILE, answers_address, own_token, why_outdated
from sparsedash.web.queueing import Allowance, Line
from sparsedash.web.service import Service

MOST_UPLOAD_BYTES = 256 * 2**20
TOO_LARGE = f"The limit here is {MOST_UPLOAD_BYTES // 2**20} MB; `sparsedash solve FILE` takes more."
_MOST_HELD_BYTES, _MOST_HELD_PER_ADDRESS, _MOST_ARRIVING_BYTES = 4 * 2**30, 2**30, 2 * 2**30
_MOST_FILES = 3
_PATIENCE_SECONDS = 120
_BROWSER = "sparsedash-browser"
"""The cookie that tells which uploads compete. It gives no access to any of them."""


def _refusal(message: str, status: int) -> Response:
    return make_response(jsonify(message=message), status)


def _set_cookie(response: Response, name: str, value: str, seconds: int | None = None) -> Response:
    response.set_cookie(
        name, value, seconds, path=path_prefix(), httponly=True, samesite="Strict", secure=request.is_secure
    )
    return response


def _require_our_page() -> None:
    # Another site can make a browser send a form, but not this header.
    if "X-Sparsedash" not in request.headers:
        abort(_refusal("Uploads come from the Your data page.", 403))


def _received() -> list[FileStorage]:
    request.max_content_length, request.max_form_parts = MOST_UPLOAD_BYTES, 10
    try:
        files = request.files.getlist("files")
    except ClientDisconnected:
        abort(_refusal("The upload stopped part-way. Check the connection and try again.", 408))
    if not 0 < len(files) <= _MOST_FILES:
        abort(_refusal(f"Send one file, or up to {_MOST_FILES}: A, y and a true x.", 400))
    return files


def _unpacked(files: list[FileStorage], service: Service) -> Dataset:
    token, address = None, request.remote_addr or ""
    try:
        held = service.uploads.bytes_held(), service.uploads.bytes_held(address)
        if held[0] > _MOST_HELD_BYTES or held[1] > _MOST_HELD_PER_ADDRESS:
            limits = "Uploads are limited to 1 GB per address and 4 GB in all."
            abort(_refusal(f"{limits} Try later, or run `sparsedash solve FILE`.", 503))
        folder = service.uploads.create(address)
        token = folder.name
        for place, file in enumerate(files):
            file.save(folder / f"upload-{place}")
    except OSError as error:
        service.discard(token)
        cause = f"The server could not store the file: {error.strerror}."
        abort(_refusal(f"{cause} Try later, or run `sparsedash solve FILE`.", 507))
    names = [(file.filename or "")[-80:] for file in files]
    job = PrivateJob.of("The file reader", unpack, work=2e9, folder=folder, names=names)
    found = job.outcome(service.finish(token, {job: 1}, _PATIENCE_SECONDS))
    if (dataset := service.uploads.find(token)) is None:
        service.discard(token)
        fault = found.get("fault", "The file could not be read. Save it again, or try another format.")
        abort(_refusal(str(fault), 400))
    return dataset


def _kept(dataset: Dataset, chosen: int, service: Service) -> Response:
    """Only now does the earlier upload of its kind go, so that a bad file does not cost the visitor their good one."""
    path, token = COMPARE if dataset.holds_answers else YOUR_FILE, dataset.folder.name
    if browser := request.cookies.get(_BROWSER):
        service.discard(loser := service.uploads.keep_later((browser, path), chosen, token))
        if loser == token:
            return _refusal(f"{dataset.title} was not kept, since you chose another file after it.", 409)
    service.discard(own_token(path))
    address = path
    if dataset.holds_answers:
        settings, _ = read_link(request.args.get("settings", ""), comparison_exhibit(None))
        remember_draws(dataset, settings, comparison_exhibit(None))
        address = answers_address(dataset, settings)
    return _set_cookie(jsonify(estimates=dataset.holds_answers, address=address), COOKIES[path], token, KEPT_SECONDS)


def accept_uploads(server: Flask, service: Service, line: Line) -> None:
    arriving = Allowance(_MOST_ARRIVING_BYTES)

    @server.get("/upload")
    def ask_for_room() -> Response:
        """So that a page does not send a large file only to hear that the line is full."""
        _require_our_page()
        with line.place():
            response = _set_cookie(jsonify(), _BROWSER, request.cookies.get(_BROWSER) or secrets.token_hex(16))
        response.cache_control.no_store = True
        return response

    @server.post("/upload")
    def upload() -> Response:
        _require_our_page()
        if (request.content_length or 0) > MOST_UPLOAD_BYTES:
            return _refusal(TOO_LARGE, 413)
        # By the browser's clock, since a proxy passes an upload on only once all of it is there.
        chosen = request.args.get("chosen", time.time_ns() // 10**6, type=int)
        with line.place(), arriving.taking(request.content_length or MOST_UPLOAD_BYTES):
            files = _received()
            with line.turn():
                return _kept(_unpacked(files, service), chosen, service)

    @server.delete("/upload")
    def delete() -> Response:
        _require_our_page()
        paths = [path for path in COOKIES if request.args.get("path", path) == path]
        for path in paths:
            if service.uploads.find(own_token(path)) and (why := why_outdated(path, request.args.get("upload"))):
                return _refusal(why, 409)
            service.discard(own_token(path))
        return jsonify()
