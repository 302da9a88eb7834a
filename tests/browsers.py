"""Chromium and Firefox behind one small interface, worked with real clicks and keys."""

import base64
import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import pytest
from playwright.sync_api import sync_playwright

PATIENCE_S = 240  # only a failing test waits this long
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FIREFOX_SETTINGS = {"marionette.port": 0, "network.proxy.type": 0, "media.autoplay.default": 0}
FIREFOX_KEYS = {"Enter": "\ue006", "Escape": "\ue00c", "ArrowRight": "\ue014"}
WAYS = ("Down", "Up")
FIND = """(selector, text) => [...document.querySelectorAll(selector)].find(
    (each) => each.getClientRects().length && !each.disabled && each.textContent.includes(text))"""
CENTRE = f"""(selector, text) => {{
    const found = ({FIND})(selector, text);
    if (!found) return null;
    found.scrollIntoView({{block: "center", inline: "center"}});
    const {{x, y, width, height}} = found.getBoundingClientRect();
    const point = [Math.round(x + width / 2), Math.round(y + height / 2)];
    return found.contains(document.elementFromPoint(...point)) ? point : null;
}}"""
SCROLLS_SIDEWAYS = """() => [...document.querySelectorAll("html, .sheet, .stage")].some(
    (each) => each.scrollWidth > each.clientWidth)"""
NOTE_FAULTS = """() => {
    window.faults = [];
    addEventListener("error", ({message}) => faults.push(message));
    addEventListener("unhandledrejection", ({reason}) => reason.constructor === Error || faults.push(`${reason}`));
    addEventListener("securitypolicyviolation", ({blockedURI}) => faults.push(blockedURI));
}"""


class Browser:
    """Each kind adds `_go`, `run`, `click_at`, `press`, `resize` and `screenshot`."""

    def open(self, address):
        self._go("about:blank")
        self._go(address)
        self.run(NOTE_FAULTS)

    def until(self, function, *arguments):
        deadline = time.monotonic() + PATIENCE_S
        while not (result := self.run(function, *arguments)):
            if time.monotonic() > deadline or self.run("() => window.faults?.length"):
                shown = self.run("() => [window.faults, document.body.innerText]")
                raise AssertionError(f"{arguments or function} never came true in {shown}")
            time.sleep(0.1)
        return result

    def expect(self, selector, text=""):
        """Wait for a visible element that holds a text, and return all of its text."""
        self.until(f"(...wanted) => Boolean(({FIND})(...wanted))", selector, text)
        return self.run(f"(...wanted) => ({FIND})(...wanted)?.textContent", selector, text)

    def click(self, selector, text=""):
        self.click_at(*self.until(CENTRE, selector, text))

    def type(self, selector, text):
        self.click(selector)
        self.run("() => document.activeElement.select()")
        self.press(*("Enter" if letter == "\n" else letter for letter in text))

    def set(self, selector, value):
        """A slider by its value, or a list by an option's text."""
        self.until(
            """(selector, value) => {
                const control = document.querySelector(selector);
                if (!control) return false;
                if (control.options) control.selectedIndex = [...control.options].findIndex(({text}) => text === value);
                else control.value = value;
                return ["input", "change"].map((kind) => control.dispatchEvent(new Event(kind)));
            }""",
            selector,
            value,
        )

    def texts(self, selector):
        return self.run("(selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent)", selector)


class Chromium(Browser):
    def __init__(self, page):
        self.page, self._go, self.click_at, self.screenshot = page, page.goto, page.mouse.click, page.screenshot

    def run(self, function, *arguments):
        return self.page.evaluate(f"(given) => ({function})(...given)", list(arguments))

    def press(self, *keys):
        for key in keys:
            (self.page.keyboard.type if len(key) == 1 else self.page.keyboard.press)(key)

    def resize(self, width, height):
        self.page.set_viewport_size({"width": width, "height": height})


class Firefox(Browser):
    """Through Marionette, Firefox's own protocol: each message is its length, a colon, and JSON."""

    def __init__(self, connection):
        self._stream, self._numbers = connection.makefile("rwb"), count(1)
        self._read()
        self._ask("NewSession", {})

    def run(self, function, *arguments):
        return self._ask("ExecuteScript", {"script": f"return ({function})(...arguments)", "args": arguments})["value"]

    def click_at(self, x, y):
        steps = [{"type": "pointerMove", "x": x, "y": y}, *({"type": f"pointer{way}", "button": 0} for way in WAYS)]
        self._ask("PerformActions", {"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]})

    def press(self, *keys):
        steps = [{"type": f"key{way}", "value": FIREFOX_KEYS.get(key, key)} for key in keys for way in WAYS]
        self._ask("PerformActions", {"actions": [{"type": "key", "id": "keys", "actions": steps}]})

    def resize(self, width, height):
        self._ask("SetWindowRect", {"width": width, "height": height + self.run("() => outerHeight - innerHeight")})

    def screenshot(self):
        return base64.b64decode(self._ask("TakeScreenshot", {"full": False})["value"])

    def _go(self, address):
        self._ask("Navigate", {"url": address})

    def _ask(self, command, parameters):
        message = json.dumps([0, next(self._numbers), f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert error is None, error
        return result

    def _read(self):
        length = b""
        while (digit := self._stream.read(1)).isdigit():
            length += digit
        return json.loads(self._stream.read(int(length)))


@contextmanager
def chromium(folder):
    program = shutil.which("chromium") or shutil.which("google-chrome") or pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield Chromium(playwright.chromium.launch(executable_path=program, args=QUIET).new_page())


@contextmanager
def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("needs Firefox on the PATH")
    settings = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_SETTINGS.items())
    (folder / "user.js").write_text("".join(settings))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", folder]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        port_file = folder / "MarionetteActivePort"
        while not (port_file.exists() and port_file.read_text()):
            assert process.poll() is None, "Firefox did not start"
            time.sleep(0.1)
        with socket.create_connection(("127.0.0.1", int(port_file.read_text()))) as connection:
            yield Firefox(connection)
    finally:
        process.terminate()
        process.wait()
