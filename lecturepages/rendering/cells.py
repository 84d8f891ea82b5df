"""Describes a cell to the browser, and packs the files that it reads."""

import base64
import zlib
from functools import lru_cache
from pathlib import Path

from lecturepages.model.cells import CellRuntime
from lecturepages.model.messages import CellConfig
from lecturepages.support.assets import Asset, create_asset, format_payload_script


def create_cell_config(runtime: CellRuntime) -> tuple[CellConfig, list[Asset]]:
    """Each file is an asset of its own, so that a student downloads only those that a run needs."""
    assets = {
        path: _pack_file(file, file.stat().st_mtime_ns) for path, file in runtime.files.items()
    }
    config: CellConfig = {
        "directory": runtime.directory,
        "files": {path: asset.name for path, asset in assets.items()},
        "preamble": runtime.preamble,
    }
    return config, list(assets.values())


@lru_cache(maxsize=64)
def _pack_file(file: Path, _modification_time: int) -> Asset:
    data = base64.b64encode(zlib.compress(file.read_bytes())).decode()
    return create_asset("file.js", format_payload_script(data))
