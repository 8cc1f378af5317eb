"""The page that the service shows, and its study mode."""

from kgrec.service.page.plan import StudyPlan
from kgrec.service.page.site import add_page

__all__ = ["StudyPlan", "add_page"]
