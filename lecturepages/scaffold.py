"""The `new` command: a small working course, with a workflow that publishes it."""

import base64
import hashlib
import json
import secrets
import shlex
from importlib.metadata import distribution
from pathlib import Path

from lecturepages.support.diagnostics import BuildError
from lecturepages.support.files import PYCORE, create_zip
from lecturepages.support.toolchain import GENERATOR, TEMPLATES

_WORKFLOW = ".github/workflows/pages.yml"
_SETTINGS = "site_src/site.toml"


def create_course(directory: Path) -> None:
    files = _read_files(TEMPLATES / "starter")
    # Nobody has reserved this tool's name in an index, so a bare name could install anything.
    if not (requirement := _get_git_requirement()):
        requirement = f"./tool/lecturepages-{distribution('lecturepages').version}-py3-none-any.whl"
        files[requirement] = _create_wheel()
    files[_WORKFLOW] = files[_WORKFLOW].replace(b"$REQUIREMENT", shlex.quote(requirement).encode())
    files[_SETTINGS] = files[_SETTINGS].replace(b"$ID", secrets.token_hex(8).encode())
    paths = [directory / name for name in files]
    conflicts = [path for path in paths if path.exists() or path.is_symlink()]
    conflicts += [parent for path in paths for parent in path.parents if parent.is_file()]
    if conflicts:
        raise BuildError(
            f"{conflicts[0]} exists, so nothing was written. Choose another directory."
        )
    for path, data in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def _get_git_requirement() -> str:
    """The commit that this copy was installed from, if GitHub's machines could fetch it too."""
    origin = json.loads(distribution("lecturepages").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin or not origin["url"].startswith(("https://", "http://")):
        return ""
    subdirectory = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{origin['url']}@{origin['vcs_info']['commit_id']}{subdirectory}"


def _create_wheel() -> bytes:
    """This copy, packed again: the wheel or checkout that it came from may be gone."""
    installed = distribution("lecturepages")
    packages = {
        "lecturepages": GENERATOR,
        "lecturepages/templates": TEMPLATES,
        "pycore": PYCORE,
    }
    files = {
        f"{package}/{name}": data
        for package, directory in packages.items()
        for name, data in _read_files(directory).items()
    }
    info = f"lecturepages-{installed.version}.dist-info"
    texts = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO") or "",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
        "licenses/LICENSE": installed.read_text("licenses/LICENSE") or "",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    files |= {f"{info}/{name}": text.encode() for name, text in texts.items()}
    record = [f"{name},sha256={_compute_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return create_zip(files)


def _compute_hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")


def _read_files(directory: Path) -> dict[str, bytes]:
    files = (
        f for f in sorted(directory.rglob("*")) if f.is_file() and "__pycache__" not in f.parts
    )
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}
