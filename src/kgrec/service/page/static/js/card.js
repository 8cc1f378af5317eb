// One item on the list.

import { button, el, svg } from "./dom.js";
import { factList } from "./facts.js";
import { percent, tallies } from "./format.js";
import { like } from "./person.js";
import { isDownside, reasonList } from "./reasons.js";
import { update } from "./state.js";

const MOST_FACTS = 5;
const FIGURES_FIRST = 2;

function gauge(share, heading, lines) {
  const ring = { cx: 22, cy: 22, r: 19, pathLength: 1, transform: "rotate(-90 22 22)" };
  return el("div.gauge", {},
    el("p", {}, el("b", {}, heading), lines.map((line) => [el("br"), line])),
    svg("svg", { viewBox: "0 0 44 44", role: "img", "aria-label": percent(share) },
      svg("circle", ring), svg("circle", { ...ring, "stroke-dasharray": `${share} 1` }),
      svg("text", { x: 22, y: 26 }, percent(share))));
}

function fit({ match, attributes, confidence }) {
  if (confidence !== undefined) return gauge(confidence, "Confidence", ["against the first"]);
  return match !== null && gauge(match, "Match", tallies(attributes));
}

/** A catalogue's many figures mustn't crowd out its categories. */
function leading(facts) {
  const figures = facts.filter((fact) => fact.figure !== null);
  const categories = facts.filter((fact) => fact.figure === null);
  return [...figures.slice(0, Math.max(FIGURES_FIRST, MOST_FACTS - categories.length)), ...categories].slice(0, MOST_FACTS);
}

/** Upsides are cut to fit the card. Downsides never are. */
export function card({ item_id: id, title, rank, explanation }, facts, isForText) {
  const price = facts.find((fact) => fact.is_money);
  const others = facts.filter((fact) => fact !== price && !fact.in_title);
  const upsides = explanation.reasons.filter((reason) => !isDownside(reason));
  const downsides = explanation.reasons.filter(isDownside);
  const action = (classes, label, onclick) =>
    button(classes, label, onclick, { "aria-label": `${label} ${title}`, "data-key": `${label} ${id}` });
  return el("li.card.panel", {},
    el("header", {}, el("span.rank", {}, rank),
      el("div", {}, el("h2", { title }, title),
        price && el("p", {}, el("span.price", {}, price.text), price.name !== "price" && el("span.hint", {}, ` ${price.label}`))),
      fit(explanation)),
    factList(leading(others)),
    reasonList([...upsides.slice(0, downsides.length ? 2 : 3), ...downsides]),
    el("footer", {},
      action(".button.soft", "Why this?", () => update({ item: id })),
      !isForText && action(".button.quiet", "I like this", () => like(id))));
}
