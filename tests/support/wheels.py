"""Small wheels, for a local package index or a local mirror of Pyodide's distribution."""

import sysconfig
import zipfile

from lecturepages.runtime.library import download_wheels, read_requirements

HOST_PLATFORM = sysconfig.get_platform().replace("-", "_").replace(".", "_")
WASM_TAG = "cp314-cp314-pyemscripten_2026_0_wasm32"


def cache_runtime_wheels():
    """Call this before replacing the package index."""
    for name in ("shipped.txt", "compiler.txt"):
        download_wheels(read_requirements(name))


def write_zip(file, members):
    """Without timestamps, so that the hash and the build's cache key stay the same."""
    file.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(file, "w") as archive:
        for path, content in members.items():
            archive.writestr(zipfile.ZipInfo(path), content)
    return file


def write_wheel(
    directory, name, code, tag="py3-none-any", version="1.0", dependencies=(), files=frozendict()
):
    dist_info = f"{name}-{version}.dist-info"
    metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    members = {
        f"{name}/__init__.py": code,
        **{f"{name}/{path}": content for path, content in files.items()},
        f"{dist_info}/METADATA": metadata
        + "".join(f"Requires-Dist: {dependency}\n" for dependency in dependencies),
        f"{dist_info}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{dist_info}/LICENSE": f"The licence of {name}",
        f"{dist_info}/RECORD": "",
    }
    return write_zip(directory / f"{name}-{version}-{tag}.whl", members)
