"""The functions that the page calls. It restarts Python to get a new namespace."""

import binascii
import json
import os
import sys
import zlib
from functools import cache
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from pycore._cells import ipython_display
from pycore._cells.session import Session
from pycore.plot._matplotlib import use_backend
from pycore.translation import translate

if TYPE_CHECKING:
    from pycore._messages import CellPlanRequest, CellStep, CellStepRequest

_COURSE = Path("/course")
_NETWORK_EVENTS = frozenset({"urllib.Request", "socket.connect", "socket.getaddrinfo"})


def plan_run_to_json(request: str) -> str:
    """A `CellPlanRequest` in, a list of `CellStep`s out."""
    arguments: CellPlanRequest = json.loads(request)
    codes, files = arguments["codes"], arguments["files"]
    steps: list[CellStep] = []
    for cell in _get_session(arguments["directory"]).plan_run(codes, arguments["target"]):
        # An edited cell may name a file of another cell.
        named = (path for paths in files for path in paths if Path(path).stem in codes[cell])
        paths = dict.fromkeys([*files[cell], *named])
        steps.append({"cell": cell, "files": [p for p in paths if not (_COURSE / p).exists()]})
    return json.dumps(steps)


def run_step_to_json(request: str) -> str:
    """A `CellStepRequest` in, a `CellResult` out."""
    arguments: CellStepRequest = json.loads(request)
    for path, data in arguments["files"].items():
        if not (file := _COURSE / path).exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(zlib.decompress(binascii.a2b_base64(data)))
    invalidate_caches()
    return json.dumps(_get_session(arguments["directory"]).run_step(arguments["cell"]))


@cache
def _get_session(directory: str) -> Session:
    """Like a Jupyter kernel, cells read files and import modules from their page's directory."""
    (_COURSE / directory).mkdir(parents=True, exist_ok=True)
    os.chdir(_COURSE / directory)
    sys.path.insert(0, str(_COURSE / directory))
    sys.addaudithook(_refuse_network)
    _install_ipython()
    use_backend()
    return Session()


def _refuse_network(event: str, _arguments: object) -> None:
    """Emscripten would open a WebSocket to the host, which no web server answers."""
    if event in _NETWORK_EVENTS:
        raise OSError(translate("A cell in a browser cannot download from the internet."))


def _install_ipython() -> None:
    package = ModuleType("IPython")
    # matplotlib and pandas ask an imported IPython for its version and its shell.
    vars(package).update(
        __path__=[], display=ipython_display, get_ipython=lambda: None, version_info=(9, 0)
    )
    sys.modules.update({"IPython": package, "IPython.display": ipython_display})
