"""Finds Chromium for tests and benchmarks. Run as a script, installs it if it is missing."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

_EXECUTABLE_NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome", "msedge"]


def find_chromium() -> str | None:
    """Returns the executable's path, or None to use the browser that Playwright downloads."""
    return os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, _EXECUTABLE_NAMES)), None
    )


def ensure_chromium() -> None:
    with sync_playwright() as playwright:
        if find_chromium() or Path(playwright.chromium.executable_path).exists():
            return
    if (
        shutil.which("apt-get")
        and os.geteuid() == 0
        and "Debian" in Path("/etc/os-release").read_text()
    ):
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(
            ["apt-get", "install", "-yqq", "--no-install-recommends", "chromium"], check=True
        )
    else:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    ensure_chromium()
