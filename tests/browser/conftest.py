"""Each module provides `site`."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.driving import chromium

expect.set_options(timeout=30_000)


# Not for the session: while Playwright's event loop runs, Django refuses other tests' queries.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def person(browser, site):
    """Opens a browser of someone's own. Any script error, server error or request to another site fails the test."""
    contexts, faults = [], []

    def open_browser(**options):
        context = browser.new_context(
            base_url=site.url, **{"locale": "en-GB", "timezone_id": "Asia/Shanghai"} | options
        )
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("response", lambda response: response.status >= 500 and faults.append(response.url))
        context.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
        contexts.append(context)
        return context.new_page()

    yield open_browser
    for context in contexts:
        context.close()
    assert not faults
