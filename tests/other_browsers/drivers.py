"""Start each browser under its WebDriver. Nothing is downloaded."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService


class Missing(Exception):
    pass


def program(package, *names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise Missing(f"{names[0]} is not on PATH. Install {package}.")


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.enable_bidi = True
    options.binary_location = program("chromium", "chromium", "google-chrome")
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    service = webdriver.ChromeService(program("chromium-driver", "chromedriver"))
    driver = webdriver.Chrome(options, service)
    driver.browser.set_download_behavior(allowed=True, destination_folder=downloads)
    return driver


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.enable_bidi = True
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.binary_location = program("firefox-esr", "firefox-esr", "firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(program("geckodriver, from conda-forge", "geckodriver"))
    return webdriver.Firefox(options, service)


@contextmanager
def _display():
    """WebKitGTK has no headless mode."""
    command = [program("xvfb", "Xvfb"), "-displayfd", "1", "-screen", "0", "1500x1100x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def webkit(_downloads):
    driver_path = program("webkit2gtk-driver", "WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
    options.add_argument("--automation")
    with _display() as display, tempfile.TemporaryDirectory() as settings:
        # The toolbar would otherwise keep the window wider than a phone.
        (styles := Path(settings, "gtk-3.0/gtk.css")).parent.mkdir()
        styles.write_text("button, entry { min-width: 0; padding: 0; margin: 0; }")
        environment = {**os.environ, "DISPLAY": display, "XDG_CONFIG_HOME": settings}
        # With no GPU, painting through an emulated one takes most of two cores.
        environment["WEBKIT_SKIA_ENABLE_CPU_RENDERING"] = "1"
        service = WebKitService(driver_path, env=environment)
        with webdriver.WebKitGTK(options, service) as driver:
            yield driver


def resize(driver, width, height):
    if isinstance(driver, webdriver.WebKitGTK):
        driver.set_window_size(width, height)
    else:
        # Their windows cannot be as narrow as a phone.
        viewport = {"width": width, "height": height}
        driver.browsing_context.set_viewport(driver.current_window_handle, viewport)
    WebDriverWait(driver, 10).until(lambda _: driver.execute_script("return innerWidth") == width)


BROWSERS = {"chromium": chromium, "firefox": firefox, "webkit": webkit}
