"""Times the app in Chromium, from an action to the end of the run that it starts."""

import shutil
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.helpers import CHROMIUM_FLAGS, running_app

# Counts finished runs of the page's script.
_WATCH = """
window.runs = 0;
new MutationObserver(changes => changes.forEach(change => {
    if (/running|rerunRequested/.test(change.oldValue) &&
        change.target.dataset.testScriptState === 'notRunning') window.runs += 1;
})).observe(document, {subtree: true, attributeOldValue: true, attributeFilter: ['data-test-script-state']});
"""


def time_app(folder: Path) -> Iterator[tuple[str, float, str]]:
    """A fresh server, then the steps of a visit. `folder` holds bulk.fa, long.fa and rows.fa."""
    with (
        running_app([sys.executable, "-m", "lncloc_core", "app", "--port"]) as address,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS)
        page = browser.new_page(viewport={"width": 1400, "height": 1000})
        page.set_default_timeout(60_000)
        page.add_init_script(_WATCH)

        def timed(action: Callable[[], object], text: str = "") -> float:
            before, start = page.evaluate("window.runs || 0"), time.perf_counter()
            action()
            page.wait_for_function(f"window.runs > {before}")
            if text:
                page.get_by_text(text).first.wait_for()
            seconds = time.perf_counter() - start
            page.wait_for_timeout(1000)
            return seconds

        def go(name: str) -> Callable[[], None]:
            return page.get_by_test_id("stSidebarNavLink").filter(has_text=name).click

        def typing(label: str, value: str) -> Callable[[], None]:
            box = page.get_by_label(label, exact=True)
            box.fill(value)
            return lambda: box.press("Enter")

        def upload(name: str) -> Callable[[], None]:
            for title in (
                "Benchmarks",
                "Predict",
            ):  # leaving the page empties the uploader, which would add to its files
                go(title)()
                page.get_by_role("heading", name=title, exact=True).wait_for()
                page.wait_for_timeout(2000)
            return lambda: page.locator("input[type=file]").first.set_input_files(folder / name)

        yield "App: first result, fresh server", timed(lambda: page.goto(address), "Explain this transcript"), "5 s"
        yield "App: first track", timed(go("Explain"), "Strongest regions"), ""
        yield "App: another window", timed(typing("Window (nt)", "20")), "0.5 s"
        yield "App: both labels", timed(page.get_by_text("All labels").click), "0.5 s"
        yield "App: Edit page", timed(go("Edit"), "Your constructs"), ""
        yield "App: Motifs page", timed(go("Motifs"), "Nearest known"), ""
        yield "App: Benchmarks page", timed(go("Benchmarks"), "Published figures"), ""
        yield "App: another benchmark view", timed(page.get_by_text("Reliability", exact=True).click), "0.5 s"
        yield "App: upload the bulk file", timed(upload("bulk.fa"), "Downloads hold them all"), ""
        timed(upload("long.fa"), "1 sequence")
        yield "App: track of 100 kb", timed(go("Explain"), "Strongest regions"), ""
        yield "App: both labels, 100 kb", timed(page.get_by_text("All labels").click), "0.5 s"
        yield "App: upload 200,000 rows", timed(upload("rows.fa"), "of 200,000 rows"), ""
        yield "App: Transcriptome page, 200,000 rows", timed(go("Transcriptome"), "No chromosome"), ""
        yield "App: search 200,000 rows", timed(typing("Search ids and gene names", "t19")), "0.5 s"
