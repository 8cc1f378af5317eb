"""The page that the service shows, and its study mode."""

from kgrec.service.page.site import add_page
from kgrec.service.page.study.plan import StudyPlan

__all__ = ["StudyPlan", "add_page"]
