"""The small graph, and a headless Chromium."""

import shutil

import pytest

from subevent import Project
from tests import small_graph

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def small(module_database, tmp_path_factory):
    with Project(tmp_path_factory.mktemp("small") / "project") as project:
        small_graph.fill(project)
        module_database.write("CALL db.prepareForReplanning()")  # plans must not follow an earlier module's statistics
        yield project


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET)
        opened = browser.new_page(viewport={"width": 1400, "height": 900})
        opened.set_default_timeout(90_000)
        yield opened
        browser.close()
