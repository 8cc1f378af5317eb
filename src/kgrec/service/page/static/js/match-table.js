// The match, attribute by attribute.

import { el } from "./dom.js";
import { STATUS_SIGNS, percent, spaced, upperFirst } from "./format.js";

const LONGEST_TEXT = 120;

function sourceOf({ source, required }) {
  if (source === "inferred") return "Inferred taste";
  return required ? "Must have" : "Your wish";
}

/** A figure takes the service's wording, if that is of the same figure. */
function valueOf({ name, value, unit }, facts) {
  if (value === null) return "unknown";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") {
    return facts.find((fact) => fact.name === name && fact.figure === value)?.text ?? `${value} ${unit ?? ""}`;
  }
  const text = [value].flat().join(", ");
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text;
}

export function matchTable({ attributes, match }, facts) {
  const row = (attribute) => el("tr", {},
    el("th", { scope: "row" }, upperFirst(spaced(attribute.name)), el("small", {}, sourceOf(attribute))),
    el("td", {}, attribute.wanted),
    el("td", {}, valueOf(attribute, facts)),
    el("td", {}, el(`span.badge.${attribute.status}`, {},
      el("span", { "aria-hidden": "true" }, `${STATUS_SIGNS[attribute.status]} `),
      attribute.status), attribute.match !== null && el("span.share", {}, percent(attribute.match))));
  return el("table", {},
    el("thead", {}, el("tr", {}, ["Attribute", "For you", "This one", "Match"].map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", {}, attributes.map(row)),
    el("tfoot", {}, el("tr", {}, el("th", { scope: "row", colspan: 3 }, "Overall"), el("td", {}, percent(match)))));
}
