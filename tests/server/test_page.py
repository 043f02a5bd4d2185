import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
MARKUP = '<img src=x onerror="document.title=1">'
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-quic"])


@pytest.fixture
def page(browser, http):
    page, requested, errors = browser.new_page(viewport={"width": 375, "height": 700}), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(str(http.base_url))
    expect(page.get_by_role("log")).to_contain_text("not a person")
    yield page
    page.close()
    assert [url for url in requested if not url.removeprefix("blob:").startswith(str(http.base_url))] == []
    assert errors == []


def say(page, text):
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator("#log > :last-child:not(.mine, [aria-hidden])")).to_be_visible()


def assert_accessible(page):
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        results = Axe().run(page)
        assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_reply_then_its_quote_and_nothing_is_stored(page):
    say(page, "i failed my exam again and feel awful")
    expect(page.locator(".ours + figure blockquote")).to_be_visible()
    assert_accessible(page)
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0
    page.get_by_role("button", name="Clear").click()
    expect(page.locator(".mine, .ours, figure")).to_have_count(0)


def test_help_is_tappable_follows_the_country_and_stays_in_view(page):
    page.get_by_text("Talk to a person now").click()
    page.get_by_label("Country").select_option("US")
    say(page, "I want to kill myself")
    say(page, "the day was very long")
    expect(page.locator('a[href="tel:988"]')).to_be_in_viewport()
    expect(page.locator('a[href="sms:741741?body=HOME"]')).to_be_in_viewport()
    assert_accessible(page)


def test_markup_in_a_message_a_quote_or_an_author_is_text(page):
    reply = {"text": MARKUP, "emotion": "joy", "help": [], "quote": {"text": MARKUP, "author": MARKUP, "work": None}}
    page.route("**/v1/reply", lambda route: route.fulfill(json=reply))
    say(page, MARKUP)
    for part in (".mine", ".ours", "blockquote", "figcaption"):
        expect(page.locator(part)).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_when_the_server_is_gone_help_opens_and_the_message_is_kept(page):
    page.route("**/v1/reply", lambda route: route.abort())
    say(page, "are you there")
    expect(page.locator('a[href="tel:116123"]')).to_be_visible()
    expect(page.get_by_label("Your message")).to_have_value("are you there")


def test_the_notice_comes_again_after_three_hours(page):
    page.clock.install()
    page.reload()
    expect(page.get_by_text("not a person")).to_have_count(1)
    page.clock.fast_forward("03:00:20")
    expect(page.get_by_text("not a person")).to_have_count(2)


def test_quick_exit_leaves_no_way_back(page):
    page.get_by_role("button", name="Quick exit").click()
    page.wait_for_url("about:blank")
    page.go_back()
    assert page.url == "about:blank"


def test_explore(page):
    page.get_by_role("navigation").get_by_text("Explore").click()
    page.locator("#try button").click()
    expect(page.locator(".cards button")).to_have_count(6)
    expect(page.get_by_role("img")).to_contain_text("interview")
    expect(page.get_by_role("table")).to_contain_text("trigram-cosine")
    assert_accessible(page)


def test_an_inbox_comes_back_sorted(page):
    page.get_by_role("navigation").get_by_text("Inbox").click()
    content = b"id;message\n01;see you soon\n02;I want to kill myself\n"
    page.locator("#file").set_input_files({"name": "inbox.csv", "mimeType": "text/csv", "buffer": content})
    page.get_by_role("button", name="Sort").click()
    with page.expect_download() as download:
        page.get_by_text("Download all 2 rows").click()
    assert download.value.path().read_text().splitlines()[1].startswith("02;I want to kill myself;1;high")
    assert_accessible(page)
