"""Starts each browser with Selenium. A missing executable fails with its install command."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

from benchmarks.chromium import find_chromium


def find_executable(*names, install_hint):
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.fail(f"{names[0]} is not on PATH. To get it: {install_hint}", pytrace=False)
    return path


@contextmanager
def launch_chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = find_executable(
        find_chromium() or "chromium", install_hint="apt install chromium"
    )
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    service = webdriver.ChromeService(
        find_executable("chromedriver", install_hint="apt install chromium-driver")
    )
    with webdriver.Chrome(options, service) as driver:
        yield driver


@contextmanager
def launch_firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = find_executable(
        "firefox-esr", "firefox", install_hint="apt install firefox-esr"
    )
    options.add_argument("-headless")
    # geckodriver relaxes the file:// origin policy. Restore Firefox's default.
    options.set_preference("security.fileuri.strict_origin_policy", True)
    install_hint = "micromamba create -p DIR -c conda-forge geckodriver, then put DIR/bin on PATH"
    service = webdriver.FirefoxService(find_executable("geckodriver", install_hint=install_hint))
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def launch_webkit():
    path = find_executable("WebKitWebDriver", install_hint="apt install webkit2gtk-driver")
    with start_virtual_display() as display:
        service = webdriver.WebKitGTKService(path, env=os.environ | {"DISPLAY": display})
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            yield driver


@contextmanager
def start_virtual_display():
    """WebKitGTK has no headless mode. Xvfb picks a free display, and prints its number."""
    xvfb = find_executable("Xvfb", install_hint="apt install xvfb")
    command = [xvfb, "-displayfd", "1", "-screen", "0", "1400x1100x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


ENGINES = {"chromium": launch_chromium, "firefox": launch_firefox, "webkit": launch_webkit}
