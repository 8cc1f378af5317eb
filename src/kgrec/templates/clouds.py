"""Topics as word clouds."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.font_manager import findfont
from wordcloud import WordCloud

from kgrec.explain.text.elements import Topic
from kgrec.templates.pictures import BLUE, DPI, FAINT, INK, Chart
from kgrec.templates.plain import one_line, shorten

_WIDTH, _HEIGHT = 560, 320
_ACROSS = 2
_MOST_CLOUDS = 6
_LONGEST_TERM = 40
_STRONG = 0.4


def cloud_figure(topics: Sequence[Topic], title: str) -> Figure:
    shown = topics[:_MOST_CLOUDS]
    across, down = min(len(shown), _ACROSS), -(-len(shown) // _ACROSS)
    size = across * (_WIDTH + 30) / DPI, down * (_HEIGHT + 40) / DPI + 0.4
    figure = Chart(size, "constrained")
    heading = shorten(one_line(title), 50 * across)
    figure.suptitle(heading, color=INK, weight="bold", parse_math=False)
    for place, topic in enumerate(shown, 1):
        axes = figure.add_subplot(down, across, place)
        axes.set_axis_off()
        label = shorten(f"Topic {topic.number}: {topic.label}", 64)
        axes.set_title(label, color=FAINT, fontsize=10, parse_math=False)
        if topic.terms:
            axes.imshow(_cloud(topic).to_array(), interpolation="antialiased")
    return figure


def _cloud(topic: Topic) -> WordCloud:
    weights = {shorten(term, _LONGEST_TERM): weight for term, weight in topic.terms}
    cloud = WordCloud(
        findfont("DejaVu Sans"),
        _WIDTH,
        _HEIGHT,
        margin=8,
        scale=2,
        prefer_horizontal=1,
        max_font_size=54,
        min_font_size=10,
        background_color="white",
        color_func=lambda term, **_: BLUE if weights[term] >= _STRONG else FAINT,
        random_state=0,
    )
    return cloud.generate_from_frequencies(weights)
