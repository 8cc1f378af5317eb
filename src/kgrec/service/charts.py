"""From a request for a chart to the explanations that it shows, and then to a picture."""

from dataclasses import replace

from kgrec.errors import KgrecError, NotFoundError
from kgrec.project import Project
from kgrec.service.questions import Chart
from kgrec.templates.pictures import render
from kgrec.templates.results import Recommendations

MEDIA_TYPES = {"png": "image/png", "svg": "image/svg+xml"}
# Opened as a document, a picture may style itself and do nothing else.
POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"


def charted_items(project: Project, asked: Chart) -> Recommendations:
    asking = asked.asking()
    asking.update(explain=True, counterfactuals=False, paths=asked.kind == "paths")
    if asked.text is None:
        if asked.kind == "topics":
            raise KgrecError("A chart of topics is for a text. Give `text`, or another kind.")
        del asking["text"]
        return project.explain(asked.item, **asking)
    if asked.kind == "paths":
        raise KgrecError("Paths start from a history, and a text has none. Choose another kind.")
    result = project.recommend(**asking)
    listed = {item.item_id: item for item in result}
    for id_ in asked.item:
        if id_ not in listed:
            raise NotFoundError(f"Item {id_!r} isn't on this text's list. Ask with a larger n.")
    return replace(result, items=tuple(listed[id_] for id_ in asked.item))


def picture(result: Recommendations, asked: Chart) -> bytes:
    if asked.kind == "compare":
        return render(result.compare(result.items), asked.format)
    explanation = result[0].explanation
    assert explanation
    draw = {
        # A text's own chart is of its topics. It has a radar only if there are wishes too.
        "radar": explanation.figures().get("-match", explanation.chart),
        "topics": explanation.chart,
        "paths": explanation.path_chart,
        "waterfall": explanation.waterfall,
    }[asked.kind]
    return render(draw(), asked.format)
