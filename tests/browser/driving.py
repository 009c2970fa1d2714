"""Starting the app, and using it in Chromium as a visitor would."""

import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
AWKWARD_TEXTS = ["<script>", "<unk>", "*a*", "$5", ":red[x]"]
_QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
_SETTLED = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    const busy = '[data-stale=true], [data-testid=stSkeleton], [data-testid=stFileChip]';
    const undrawn = [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
        .some(chart => chart.offsetParent && !chart.querySelector('.main-svg'));
    const idle = app?.dataset.testScriptState === 'notRunning' && document.querySelector('h1')
        && !document.querySelector(busy) && !undrawn;
    window.idleSince = idle ? window.idleSince || performance.now() : 0;
    return idle && performance.now() - window.idleSince > 400;
}"""

expect.set_options(timeout=30_000)


def launch_browser(playwright):
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None and not Path(playwright.chromium.executable_path).exists():
        install = [sys.executable, "-m", "playwright", "install", "chromium"]
        subprocess.run(install, capture_output=True, check=False)
    return playwright.chromium.launch(executable_path=path, args=_QUIET)


@contextmanager
def running_app(command=(sys.executable, str(ROOT)), folder=ROOT):
    """The app on a free port of this machine."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address = f"http://127.0.0.1:{port}"
    options = [f"--server.port={port}", "--server.headless=true"]
    server = subprocess.Popen([*command, *options], cwd=folder, stdout=sys.__stderr__)
    try:
        _wait_for(address, server)
        yield SimpleNamespace(address=address, pid=server.pid)
    finally:
        server.kill()
        server.wait()


def _wait_for(address, server):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(600):
        assert server.poll() is None, "the app stopped while starting"
        try:
            direct.open(f"{address}/_stcore/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.2)
    raise TimeoutError("the app did not start")


class Visitor:
    """One person's browser. Each action returns once the page has settled, and is chainable."""

    def __init__(self, browser, address, width=1280, height=900, dark=False, patience=30):
        self.address = address
        self.context = browser.new_context(
            viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light"
        )
        self.context.set_default_timeout(1000 * patience)
        self.page = self.context.new_page()

    def leave(self):
        self.context.close()

    def settle(self):
        self.page.evaluate("window.idleSince = 0")
        self.page.wait_for_function(_SETTLED, polling=25)
        assert "fault of its own" not in self.text
        assert not self.page.locator("[data-testid=stException], .katex-error").count()
        return self

    def open(self, path=""):
        """Arrive by address, which starts a new session."""
        self.page.goto(path if "://" in path else f"{self.address}/{path}")
        return self.settle()

    def go_to(self, title):
        """Follow the navigation, which keeps the session."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
        expect(self.page).to_have_title(f"{title} · Scoreglass")
        return self.settle()

    def way(self, name):
        """Example, Type or Upload."""
        self.page.get_by_role("radio", name=name, exact=True).click()
        return self.settle()

    def upload(self, role, *files):
        """Drop files, each a path or (name, text), into the box of a slot ('home' on Home)."""
        box = self.page.locator(f".st-key-upload-{role} input[type=file]")
        if not self.page.locator("input[type=file]").count():
            self.way("Upload")
        box.wait_for(state="attached")
        before = box.element_handle()
        box.set_input_files([_payload(file) for file in files])
        self.page.wait_for_function("box => !box.isConnected", arg=before)
        before.dispose()
        return self.settle()

    def remove(self, file):
        self.page.get_by_role("button", name=file).first.click()
        self.page.get_by_role("menuitem", name="Remove").click()
        return self.settle()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        box.fill(text)
        box.blur()
        return self.settle()

    def choose(self, label, option):
        """Pick from the select box with that label."""
        box = self.page.get_by_role("combobox", name=label).first
        box.evaluate("box => box.scrollIntoView({block: 'center'})")
        # A scroll that lands after the click closes the list again.
        for _ in range(3):
            self.settle()
            if self.page.get_by_role("listbox").count():
                break
            box.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def click(self, label):
        self.page.get_by_role("button", name=label).first.click()
        return self.settle()

    def tab(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()
        return self.settle()

    def select_row(self, row):
        """Tick a row, counted from 0, of the first table in view."""
        grid = self.page.get_by_test_id("stDataFrame").locator("visible=true").first
        grid.scroll_into_view_if_needed()
        box = grid.bounding_box()
        self.page.mouse.click(box["x"] + 16, box["y"] + 35 * row + 53)
        return self.settle()

    def export(self, label):
        """The bytes of one of the Export control's files."""
        self.click("Export")
        with self.page.expect_download() as download:
            self.page.get_by_test_id("stPopoverBody").get_by_role("button", name=label).click()
        self.page.keyboard.press("Escape")
        return Path(download.value.path()).read_bytes()

    @property
    def text(self):
        """All that is written on the page, charts included."""
        return self.page.get_by_test_id("stMain").inner_text().replace("\u2060", "")

    @property
    def tabs(self):
        return self.page.get_by_role("tab").all_inner_texts()

    @property
    def verdict(self):
        return self.page.locator(".sg-lead").inner_text()

    @property
    def scores(self):
        """The numbers on screen by label or, with several systems, by system and then label."""
        rows = [
            row.locator("th, td").all_inner_texts()
            for row in self.page.locator(".sg-scores tr").all()
        ]
        if rows:
            return {row[0]: dict(zip(rows[0][1:], row[1:], strict=True)) for row in rows[1:]}
        tiles = self.page.locator(".st-key-scores")
        labels = tiles.get_by_test_id("stMetricLabel").all_inner_texts()
        values = tiles.get_by_test_id("stMetricValue").all_inner_texts()
        return {label.strip(): value.strip() for label, value in zip(labels, values, strict=True)}

    def screenshot(self, path):
        """The whole page, however long."""
        size = self.page.viewport_size
        content = self.page.get_by_test_id("stMainBlockContainer").bounding_box()
        self.page.set_viewport_size({**size, "height": max(600, int(content["height"]))})
        self.settle().page.screenshot(path=path)
        self.page.set_viewport_size(size)
        return self


def _payload(file):
    name, data = (file.name, file.read_bytes()) if isinstance(file, Path) else file
    data = data.encode() if isinstance(data, str) else data
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}
