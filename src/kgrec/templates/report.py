"""A report: one HTML page that needs no other file."""

from dataclasses import dataclass, field
from html import escape
from os import PathLike
from pathlib import Path

from kgrec.drafts import writing

PAGE_END = "</main>\n</body>\n</html>\n"


@dataclass(frozen=True)
class Cover:
    title: str
    facts: tuple[tuple[str, str], ...]
    """What was asked, when, and of which data, each under a heading."""

    def page_start(self) -> str:
        from kgrec.templates.html import render_html

        return render_html("report", "page_start", self)


@dataclass(frozen=True)
class Report:
    title: str
    html: str = field(repr=False)

    @classmethod
    def of(cls, cover: Cover, body: str) -> "Report":
        return cls(cover.title, cover.page_start() + body + PAGE_END)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page. A file of that name is replaced only once the new one is whole."""
        with writing(Path(path).expanduser()) as draft:
            draft.write_text(self.html, "utf-8", "replace", newline="")

    def _repr_html_(self) -> str:
        """In a frame, which keeps the page's styles from the notebook's."""
        return (
            '<iframe sandbox title="Report" style="width: 100%; height: 40em; border: 0" '
            f'srcdoc="{escape(self.html)}"></iframe>'
        )
