"""Relative links, images and anchors in the README and the docs."""

import re
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]


@cache
def html_of(page):
    return MarkdownIt().enable("table").render(page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from headings."""
    seen = Counter()
    for heading in re.findall(r"<h\d>(.*?)</h\d>", html_of(page), re.S):
        slug = re.sub(r"<.*?>|&\w+;|[^\w\- ]", "", heading.lower()).replace(" ", "-")
        yield f"{slug}-{seen[slug]}" if seen[slug] else slug
        seen[slug] += 1


def broken_links(page):
    for link in re.findall(r'<(?:a|img) [^>]*?(?:href|src)="([^"]*)"', html_of(page)):
        parts = urlsplit(link)
        if parts.scheme or parts.netloc:
            continue
        target = page.parent / unquote(parts.path) if parts.path else page
        anchor = unquote(parts.fragment) if target.suffix == ".md" else ""
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


def test_every_link_resolves():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    assert [f"{page.name}: {link}" for page in pages for link in broken_links(page)] == []


def test_broken_links_are_found(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# Why, `kgrec.toml`?\n[1](#why-kgrectoml) [2](a.md#gone) [3](b.md) `[4](code.md)`\n"
        '[5](https://example.org/x)\n\n<img width="9" src="c.png">\n'
    )
    assert list(broken_links(page)) == ["a.md#gone", "b.md", "c.png"]
