"""Local servers that mimic GitHub Pages and Moodle, with optional network throttling."""

import gzip
import mimetypes
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import unquote, urlsplit

MOODLE_PATH = "/pluginfile.php/4021/mod_resource/content/7/"
LOGIN_COOKIE = "MoodleSession=student"
LOGIN_PAGE = b"<!doctype html><title>Log in</title><h1>Log in</h1>"
_MOODLE_CONTENT_TYPES = {
    ".js": "application/x-javascript",
    ".mjs": "text/plain",
    ".wasm": "application/octet-stream",
}
_GZIPPED_SUFFIXES = (".html", ".css", ".js", ".mjs", ".json", ".svg", ".txt", ".wasm")
_CHUNK_SIZE = 16_384


class ThrottledNetwork:
    """Adds `latency` seconds to each request, and shares one bandwidth limit among all."""

    def __init__(self, megabits_per_second: float, latency: float = 0.05) -> None:
        self.bytes_per_second, self.latency = megabits_per_second * 1e6 / 8, latency
        self._busy_until, self._lock = 0.0, threading.Lock()

    def wait_for_transfer(self, byte_count: int) -> None:
        with self._lock:
            # The 5 ms allowance compensates for sleep() overshoot.
            self._busy_until = (
                max(self._busy_until, time.monotonic() - 0.005) + byte_count / self.bytes_per_second
            )
            finish_time = self._busy_until
        time.sleep(max(0, finish_time - time.monotonic()))


class Response(NamedTuple):
    status: int
    body: bytes
    headers: dict[str, str]


class Host:
    """Serves `directory` under `prefix`, on loopback.

    With `moodle=True`, requests need the login cookie that /outer sets. `outer_html` is the body
    of /outer, a page that can embed the site. `intercept_response(path, response)` may delay or
    replace a response.
    """

    def __init__(
        self,
        directory: Path,
        prefix: str = "/",
        *,
        moodle: bool = False,
        network: ThrottledNetwork | None = None,
    ) -> None:
        self.directory, self.moodle, self.network = directory, moodle, network
        self.prefix = MOODLE_PATH if moodle else prefix
        self.outer_html = ""
        self.intercept_response: Callable[[str, Response], Response] = lambda _, response: response
        self.request_log: list[tuple[str, int, int]] = []
        """The path, status and body size of each response."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _create_handler(self))
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.url = self.origin + self.prefix

    def __enter__(self) -> Self:
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def create_response(self, path: str, cookie: str) -> Response:
        html_headers = {"Content-Type": "text/html; charset=utf-8"}
        if path == "/outer":
            return Response(
                200,
                self.outer_html.encode(),
                html_headers | {"Set-Cookie": f"{LOGIN_COOKIE}; Path=/"},
            )
        if self.moodle and LOGIN_COOKIE not in cookie:
            return Response(200, LOGIN_PAGE, html_headers)
        file = self.directory / path.removeprefix(self.prefix)
        if path.endswith("/") and not self.moodle:
            file /= "index.html"
        if not path.startswith(self.prefix) or not file.is_file():
            not_found_page = self.directory / "404.html"
            return Response(
                404,
                not_found_page.read_bytes() if not_found_page.exists() and not self.moodle else b"",
                html_headers,
            )
        content_type = mimetypes.guess_type(file)[0] or "application/octet-stream"
        if self.moodle:
            content_type = _MOODLE_CONTENT_TYPES.get(file.suffix, content_type)
            headers = {"Content-Type": content_type, "Cache-Control": "private, max-age=21600"}
            return Response(200, file.read_bytes(), headers)
        headers = {"Content-Type": content_type, "Cache-Control": "max-age=600"}
        if file.suffix in _GZIPPED_SUFFIXES:
            return Response(
                200, _compress(file.read_bytes()), headers | {"Content-Encoding": "gzip"}
            )
        return Response(200, file.read_bytes(), headers)


@lru_cache(maxsize=128)
def _compress(data: bytes) -> bytes:
    return gzip.compress(data, 6)


def _create_handler(host: Host) -> type[BaseHTTPRequestHandler]:
    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_GET(self) -> None:
            path = unquote(urlsplit(self.path).path)
            status, body, headers = host.intercept_response(
                path, host.create_response(path, self.headers["Cookie"] or "")
            )
            host.request_log.append((path, status, len(body)))
            time.sleep(host.network.latency if host.network else 0)
            self.send_response(status)
            for name, value in ({"Content-Length": str(len(body))} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.close_connection = "Content-Length" in headers  # The interceptor truncated it.
            for start in range(0, len(body), _CHUNK_SIZE):
                chunk = body[start : start + _CHUNK_SIZE]
                if host.network:
                    host.network.wait_for_transfer(len(chunk))
                self.wfile.write(chunk)

        def log_message(self, *_: object) -> None:
            pass

    return Handler
