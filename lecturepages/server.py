"""The `serve` command: builds in memory at each save, and has the browser reload."""

import json
import logging
import mimetypes
import os
import re
import sys
import uuid
from contextlib import suppress
from datetime import UTC, datetime
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

import watchfiles

from lecturepages.execution.process import BuildCancelled
from lecturepages.model.course import INDEX
from lecturepages.model.options import BuildOptions
from lecturepages.readers.course import resolve_course_directory
from lecturepages.runtime.scripts import get_scripts
from lecturepages.site.build import build_site
from lecturepages.site.stage_cache import StageCache
from lecturepages.site.summary import format_summary
from lecturepages.support.diagnostics import BuildError
from lecturepages.support.files import PYCORE
from lecturepages.support.toolchain import GENERATOR, TEMPLATES

log = logging.getLogger(__name__)
_STATUS_PATH, _SCRIPT_PATH = "/.preview/status", "/.preview/script.js"
_NOT_FOUND = (
    b"<!doctype html><meta charset=utf-8><title>Preview</title><p>There is no page here yet."
)
# Windows takes these from its registry, which is often wrong.
_MIME_TYPES = {".html": "text/html; charset=utf-8", ".js": "text/javascript", ".css": "text/css"}


class _Preview(NamedTuple):
    """The last good site, and the errors in the current sources."""

    files: dict[str, bytes]
    prefix: str = "/"
    version: str = ""
    error: str = ""


class _Server(ThreadingHTTPServer):
    preview = _Preview({})


def serve_course(source: Path, port: int, options: BuildOptions) -> None:
    source = resolve_course_directory(source)
    try:
        server = _Server(("127.0.0.1", port), _Handler)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Cannot use port {port}: {error}. Choose another with --port.") from None
    watched = source, TEMPLATES, PYCORE, GENERATOR
    changes = watchfiles.watch(*watched, step=30, rust_timeout=100, yield_on_timeout=True)
    builder = _Builder(server, source, options)
    with server:
        next(changes)  # Watching starts here, so a save during the first build is not missed.
        Thread(target=server.serve_forever, daemon=True).start()
        builder.restart(keeps_cache=False)
        try:
            for batch in changes:
                if not batch and not builder.has_passed_release():
                    continue
                files = [Path(path) for _, path in batch]
                if any(map(_is_generator_code, files)):
                    builder.cancel()
                    # Otherwise the old code would fill the cache under the new code's keys.
                    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
                builder.restart(keeps_cache=all(map(_is_markdown, files)))
        finally:
            builder.cancellation.set()


def _is_markdown(file: Path) -> bool:
    """Editors save through names such as page.md.tmp."""
    return re.search(r"\.q?md($|[.~_])", file.name, re.I) is not None


def _is_generator_code(file: Path) -> bool:
    return file.suffix == ".py" and bool({PYCORE, GENERATOR} & set(file.parents))


class _Builder:
    """Builds on a thread, so that a save can cancel a build that is stuck in the author's code."""

    def __init__(self, server: _Server, source: Path, options: BuildOptions) -> None:
        self._server, self._source, self._options = server, source, options
        self._cache, self._thread = StageCache(), Thread()
        self._summary, self._url = "", ""
        self._next_release: datetime | None = None
        self.cancellation = Event()

    def has_passed_release(self) -> bool:
        return self._next_release is not None and self._next_release <= datetime.now(UTC)

    def cancel(self) -> None:
        self.cancellation.set()
        if self._thread.is_alive():
            self._thread.join()

    def restart(self, keeps_cache: bool) -> None:
        self.cancel()
        self._next_release = None
        self._cache = self._cache if keeps_cache else StageCache()
        self.cancellation, self._thread = Event(), Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self) -> None:
        server = self._server
        with suppress(BuildCancelled):
            server.preview = self._build_preview(server.preview)
            url = f"http://127.0.0.1:{server.server_port}{quote(server.preview.prefix)}"
            if url != self._url:
                log.info("Previewing at %s (Ctrl+C stops)", url)
            self._url = url

    def _build_preview(self, last: _Preview) -> _Preview:
        try:
            site = build_site(self._source, self._cache, self.cancellation, self._options)
        except BuildCancelled:
            raise
        except (BuildError, OSError) as error:  # An editor may remove a file while it saves it.
            log.error("%s", error)
            return last._replace(error=str(error))
        except Exception as error:
            log.exception("This is a fault in lecturepages.")
            return last._replace(error=f"A fault in lecturepages; the terminal has more. {error!r}")
        if not self._options.date:
            self._next_release = site.course.schedule.get_next_release()
        if (summary := format_summary(site)) != self._summary:
            log.info("%s", summary)
        self._summary = summary
        log.info("Built %d pages", len(site.pages))
        prefix = unquote(urlsplit(site.settings.url).path) or "/"
        return _Preview(
            site.files, prefix, last.version if site.files == last.files else uuid.uuid4().hex
        )


class _Handler(BaseHTTPRequestHandler):
    server: _Server

    def do_GET(self) -> None:
        preview, path = self.server.preview, unquote(self.path.partition("?")[0])
        name = path.removeprefix(preview.prefix) + INDEX * path.endswith("/")
        # Checking Host prevents DNS rebinding, by which another site could read the preview.
        if not re.fullmatch(r"(127\.0\.0\.1|localhost)(:\d+)?", self.headers["Host"] or ""):
            self.send_error(403)
        elif path == _STATUS_PATH:
            status = {"version": preview.version, "error": preview.error, "prefix": preview.prefix}
            self._send_file(200, "status.json", json.dumps(status).encode())
        elif path == _SCRIPT_PATH:
            self._send_file(200, path, get_scripts()["preview"].encode())
        elif path != preview.prefix and path in ("/", preview.prefix.removesuffix("/")):
            self._send_file(302, "", b"", Location=quote(preview.prefix))
        elif path.startswith(preview.prefix) and name in preview.files:
            self._send_file(200, name, _add_reload_script(name, preview.files[name], preview))
        else:
            self._send_file(404, INDEX, _add_reload_script(INDEX, _NOT_FOUND, preview))

    def _send_file(self, status: int, name: str, body: bytes, **extra_headers: str) -> None:
        mime_type = _MIME_TYPES.get(Path(name).suffix) or mimetypes.guess_file_type(name)[0]
        headers = {
            "Content-Type": mime_type or "application/octet-stream",
            "Content-Length": str(len(body)),
            "Cache-Control": "no-cache",
        }
        with suppress(ConnectionError):  # A reload aborts the previous page's requests.
            self.send_response(status)
            for header, value in (headers | extra_headers).items():
                self.send_header(header, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def _add_reload_script(name: str, data: bytes, preview: _Preview) -> bytes:
    script = (
        f'<script src="{_SCRIPT_PATH}" data-status="{_STATUS_PATH}" '
        f'data-version="{preview.version}" data-prefix="{escape(preview.prefix)}"></script>'
    )
    return data + script.encode() if name.endswith(".html") else data
