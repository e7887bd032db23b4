"""Every page that links reach in the demo: accessible, no wider than a phone, and whole in both languages."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import CHECKOUT, enter_demo, needs, press, reload_until, serving

AXE = CHECKOUT / ".venv/node_modules/axe-core/axe.min.js"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
EXPECTED = {
    "teacher": {"/teach/scripts/N/", "/teach/assignments/N/sentences/N/", "/teach/assignments/N/references/N/"},
    "student": {"/learn/assignments/N/", "/learn/scripts/N/", "/learn/progress/"},
    "admin": {"/admin/accounts/N/"},
    None: {"/login/", "/join/"},
}


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with serving(tmp_path_factory.mktemp("demo"), "--demo") as site:
        with browser.new_context(base_url=site.url) as context:
            page = enter_demo(context.new_page(), site, "student")
            reload_until(page, page.get_by_role("link", name="See your mark"))
        yield site


def crawl(page):
    """Open one page of each kind that links lead to, and yield its address with numbers as N."""
    waiting, met = [page.url], set()
    while waiting:
        address = waiting.pop()
        kind = re.sub(r"\d+", "N", urlsplit(address).path)
        if kind in met:
            continue
        met.add(kind)
        response = page.request.get(address)
        assert response.ok, address
        if "attachment" not in response.headers.get("content-disposition", ""):
            page.goto(address)
            waiting += page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
            yield kind


def serious_faults(page):
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then(result => result.violations)")
    return [
        (each["id"], each["nodes"][0]["html"][:200]) for each in violations if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("role", EXPECTED)
def test_axe_finds_no_serious_fault_and_a_phone_needs_no_sideways_scrolling(role, site, person):
    needs(AXE.exists(), "`make test` installs axe-core, if npm is there.")
    page = enter_demo(person(viewport=DESKTOP), site, role)
    faults = {}
    for kind in crawl(page):
        faults[kind] = serious_faults(page)
        page.set_viewport_size(PHONE)
        if page.evaluate("document.documentElement.scrollWidth") > PHONE["width"]:
            faults[kind].append("wider than a phone")
        page.set_viewport_size(DESKTOP)
    assert EXPECTED[role] <= faults.keys()
    assert {kind: found for kind, found in faults.items() if found} == {}


def test_a_chinese_browser_gets_the_interface_and_the_findings_in_chinese_and_can_switch(site, person):
    page = enter_demo(person(locale="zh-CN"), site, "student")
    press(page, "查看成绩")
    expect(page.locator(".notes li p").first).to_have_text(re.compile("原文|请|应"))
    assert not re.search("[A-Za-z]{4}", " ".join(page.locator("button:visible, summary, dt").all_inner_texts()[1:]))
    press(page, "English")
    expect(page.locator(".notes li p").first).to_have_text(re.compile(r"source|Check|should"))
    expect(page.get_by_text("This mark is a demo value")).to_be_visible()
