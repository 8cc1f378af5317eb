"""From a table of answers to its analysis."""

from kgrec.errors import KgrecError
from kgrec.evaluation.study.answers import Answers
from kgrec.evaluation.study.report import StudyAnalysis
from kgrec.extras import require_extra
from kgrec.kg.ingest.side_tables import read_whole_table
from kgrec.kg.tables.reader import TableSource
from kgrec.kg.tables.settings import SettingsByKind

_SCALES = range(2, 12)


def analyse_study(
    source: TableSource, *, scale: int = 5, tables: SettingsByKind | None = None
) -> StudyAnalysis:
    """Analyse a study of styles or of tones, whichever its columns show.

    Styles are rated from 1 to `scale`. `tables` are the `[tables.*]` settings of kgrec.toml.
    """
    require_extra("study", "Analysing a study", "statsmodels")
    from kgrec.evaluation.study.styles import style_sections
    from kgrec.evaluation.study.tones import tone_sections

    if scale not in _SCALES:
        raise KgrecError(f"The scale is {scale!r}. Give {_SCALES[0]} to {_SCALES[-1]} points.")
    answers = Answers(read_whole_table(source, "answers", tables or {}))
    of_tones = answers.has("tone_a") or answers.has("tone_b")
    if not (of_tones or answers.has("style")):
        raise KgrecError(
            f"{answers.name} doesn't say what people were shown. Add a style column, or tone_a "
            "and tone_b."
        )
    people = answers.labels("user_id")
    sections = (
        tone_sections(answers, people) if of_tones else style_sections(answers, people, scale)
    )
    if unread := answers.unread():
        answers.notes.append(f"Columns not used: {', '.join(unread)}.")
    return StudyAnalysis(
        kind="tones" if of_tones else "styles",
        answers=len(people),
        participants=people.n_unique(),
        sections=tuple(sections),
        notes=tuple(answers.notes),
    )
