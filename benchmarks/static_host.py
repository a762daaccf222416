"""Serves a folder under a path of its own, gzipped, as GitHub Pages does."""

import gzip
import mimetypes
import threading
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

PREFIX = "/someone/thesis/"


@contextmanager
def hosted(folder):
    """Yields the site's address."""
    files = {PREFIX + path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
    compressed = cache(lambda file: gzip.compress(file.read_bytes(), 5))

    class Handler(BaseHTTPRequestHandler):
        protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

        def handle(self):
            with suppress(ConnectionError):  # A page may close while it is still fetching ahead.
                super().handle()

        def do_GET(self):
            path = unquote(urlsplit(self.path).path)
            if not (file := files.get(path + "index.html" * path.endswith("/"))):
                self.send_error(404)
                return
            self.send_response(200)
            self.send_header("Content-Type", mimetypes.guess_type(file)[0] or "application/octet-stream")
            self.send_header("Content-Encoding", "gzip")
            self.send_header("Content-Length", len(compressed(file)))
            self.end_headers()
            self.wfile.write(compressed(file))

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        finally:
            server.shutdown()
