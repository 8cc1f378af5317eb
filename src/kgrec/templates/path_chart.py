"""An explanation's evidence paths as a drawing."""

import textwrap

import networkx
from matplotlib.figure import Figure

from kgrec.explain.explanation import Explanation
from kgrec.templates.phrases import shown_value
from kgrec.templates.pictures import BLUE, FAINT, INK, Chart
from kgrec.templates.plain import one_line
from kgrec.templates.statement import took

_FILLS = ("#E8EAED", "#FFF4DB", "#DDF3EC", "#D9EAF5")


def path_graph(explanation: Explanation, title: str) -> "networkx.DiGraph[tuple[int, str]]":
    """Each node is its layer and a key: the person, their items, the shared values, the item."""
    graph: networkx.DiGraph[tuple[int, str]] = networkx.DiGraph()
    person, item = (0, "You"), (3, "item")
    graph.add_node(person, label="You")
    graph.add_node(item, label=title)
    for path in explanation.paths:
        past, label = (1, path.past.item_id), path.shared.attribute.label
        graph.add_node(past, label=path.past.title)
        graph.add_edge(person, past, label=took(explanation.voice.said_liked))
        if path.is_direct:
            graph.add_edge(item, past, label=label)
            continue
        value = (2, f"{label} {shown_value(path.shared)}")
        graph.add_node(value, label=f"{label}: {shown_value(path.shared)}")
        graph.add_edges_from([(past, value), (item, value)], label="")
    networkx.set_node_attributes(graph, {node: node[0] for node in graph}, "layer")
    return graph


def path_figure(explanation: Explanation, title: str) -> Figure:
    graph = path_graph(explanation, title)
    layers = [[node for node in graph if node[0] == layer] for layer in range(4)]
    at = {
        node: (node[0], (len(layer) - 1) / 2 - row)
        for layer in layers
        for row, node in enumerate(layer)
    }
    tallest = max(map(len, layers))
    figure = Chart((10, 1.2 + 0.9 * tallest))
    axes = figure.add_axes((0, 0, 1, 1))
    networkx.draw_networkx_edges(graph, at, ax=axes, edge_color=BLUE, width=1.6, arrows=False)
    for start, end, label in graph.edges(data="label"):
        x, y = (0.6 * a + 0.4 * b for a, b in zip(at[start], at[end], strict=True))
        box = {"facecolor": "white", "edgecolor": "none", "pad": 1} if label else None
        axes.text(
            x,
            y,
            one_line(label),
            size=8,
            color=FAINT,
            ha="center",
            va="center",
            bbox=box,
            parse_math=False,
        )
    for node, label in graph.nodes(data="label"):
        text = textwrap.fill(one_line(label), 22, max_lines=3, placeholder=" …")
        box = {"boxstyle": "round,pad=0.5", "facecolor": _FILLS[node[0]], "edgecolor": FAINT}
        axes.text(
            *at[node], text, size=9, color=INK, ha="center", va="center", bbox=box, parse_math=False
        )
    heading = (
        "What links it to your history" if explanation.paths else "Nothing links it to your history"
    )
    figure.suptitle(heading, y=1 - 0.15 / figure.get_figheight(), weight="bold")
    axes.set(xlim=(-0.3, 3.5), ylim=(-tallest / 2 - 0.3, tallest / 2 + 0.6))
    axes.set_axis_off()
    return figure
