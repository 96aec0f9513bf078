import re
import shutil
import sys
from urllib.parse import urlparse

import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from lncloc_core import predict
from lncloc_core.tables import to_tsv
from tests.helpers import CHROMIUM_FLAGS, ROOT, bases, fasta, running_app

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
AWKWARD = "*x*<b>y</b>:red[z]:smile:"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")


def test_upload_predict_explain_and_download(tmp_path):
    given = tmp_path / "mine.fa"
    given.write_text(fasta(**{"first": bases(400), AWKWARD: bases(900, 1), "empty": ""}))
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", "--server.port"]
    with running_app(command, cwd=tmp_path) as address, sync_playwright() as playwright:
        expect.set_options(timeout=90_000)
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        page, hosts = browser.new_page(viewport={"width": 1400, "height": 1200}), set()
        page.on("request", lambda request: hosts.add(urlparse(request.url).hostname))
        page.route(re.compile(r"^https?://(?!127\.0\.0\.1)"), lambda route: route.abort())
        page.goto(address)
        expect(page.get_by_test_id("glide-cell-0-0")).to_have_text("Malat1")

        page.locator("input[type=file]").first.set_input_files(given)
        for row, name in enumerate(["first", AWKWARD, "empty"]):
            expect(page.get_by_test_id(f"glide-cell-0-{row}")).to_have_text(name)
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
        with page.expect_download() as download:
            page.get_by_role("button", name="TSV").click()
        assert download.value.path().read_text() == to_tsv(predict(given))

        verdict = page.locator("strong").first
        for _ in range(20):  # the grid can miss a click that no mouse movement led up to
            page.locator(".dvn-scroller").click(position={"x": 30, "y": 35 * 2 + 17})
            page.wait_for_timeout(1500)
            if verdict.inner_text() != "first":
                break
        expect(verdict).to_contain_text("*x*<b>y</b>")
        assert verdict.inner_text().replace("\u2060", "") == AWKWARD
        page.get_by_role("button", name="Explain this transcript").click()
        expect(page.get_by_text("Strongest regions")).to_be_visible()
        expect(page.get_by_text("To (of 900)")).to_be_visible()
        expect(page.locator(".js-fill").first).to_be_attached()

        area = page.locator(".nsewdrag[data-subplot=xy2]").bounding_box()
        page.mouse.move(area["x"] + area["width"] / 3, area["y"] + 50)
        page.mouse.down()
        page.mouse.move(area["x"] + area["width"] * 0.4, area["y"] + 50, steps=8)
        page.mouse.up()
        page.wait_for_function("Math.abs(document.querySelector('input[aria-label=From]').value - 300) < 5")

        other = browser.new_page()
        other.goto(address)
        expect(other.get_by_test_id("glide-cell-0-0")).to_have_text("Malat1")

        assert hosts - {None} == {"127.0.0.1"}
        listening = [
            c.laddr for child in psutil.Process().children() for c in child.net_connections() if c.status == "LISTEN"
        ]
        assert {ip for ip, port in listening if port == urlparse(address).port} == {"127.0.0.1"}
