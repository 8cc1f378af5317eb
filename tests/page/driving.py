"""What the browser tests do and check again and again."""

from playwright.sync_api import expect

_OVERFLOWING = """() => [document.documentElement, ...document.querySelectorAll("dialog[open]")]
    .some((box) => box.scrollWidth > box.clientWidth)"""


def expect_list(page, result):
    """The cards are `result`'s items, in order, and with its reasons."""
    expect(page.locator("#list")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".card h2")).to_have_text([item.title for item in result])
    firsts = [item.explanation.sentences[0] for item in result]
    expect(page.locator(".card .reasons")).to_contain_text(firsts)


def overflows(page):
    return page.evaluate(_OVERFLOWING)


def tab_to(page, target, key="Tab"):
    expect(target).to_be_visible()
    target.evaluate("(element) => { window.sought = element; }")
    for _ in range(120):
        if page.evaluate("document.activeElement === window.sought"):
            return
        page.keyboard.press(key)
    raise AssertionError(f"{key} never reaches {target}")


def search(page, label, text):
    box = page.get_by_role("combobox", name=label)
    box.fill(text)
    box.press("Enter")
