// The match as a radar chart. It is drawn here, so that it follows the theme and fits a phone.

import { el, svg } from "./dom.js";
import { STATUS_SIGNS, percent, spaced, upperFirst } from "./format.js";

const RADIUS = 86;
const HALF_WIDTH = 188;
const LETTER_WIDTH = 7;
// A match of 0 sits on an inner ring, so that several misses don't pile up on one point.
const HOLE = 0.14;

const radiusOf = (match) => RADIUS * (HOLE + (1 - HOLE) * (match ?? 0));

function label({ name, status, match }, [x, y], isCrowded) {
  const anchor = Math.abs(x) < 1 ? "middle" : x > 0 ? "start" : "end";
  const longest = anchor === "middle" && !isCrowded ? 24 : Math.floor((HALF_WIDTH - Math.abs(x)) / LETTER_WIDTH);
  const text = upperFirst(spaced(name.length > longest ? `${name.slice(0, longest - 1)}…` : name));
  const top = y + (y / RADIUS) * (anchor === "middle" && isCrowded ? 20 : 10) - 2;
  return svg("text", { x, y: top, "text-anchor": anchor }, text,
    svg("tspan", { x, dy: 14, class: `figure ${status}` }, `${STATUS_SIGNS[status]} ${percent(match)}`));
}

export function radar(attributes) {
  const count = attributes.length;
  const start = count > 2 ? -Math.PI / 2 : Math.PI * (count - 1);
  const at = (place, radius) => [Math.cos, Math.sin].map((f) => radius * f(start + (2 * Math.PI * place) / count));
  const points = attributes.map(({ match }, place) => at(place, radiusOf(match)));
  const spoke = (place, end, classes) => svg("polyline", { class: classes, points: [at(place, radiusOf(0)), end].join(" ") });
  const said = attributes.map(({ name, match }) => `${name} ${percent(match)}`).join(", ");
  return el("figure.radar", {},
    svg("svg", { viewBox: `${-HALF_WIDTH} -138 ${2 * HALF_WIDTH} 276`, role: "img", "aria-label": `Radar chart of the match: ${said}` },
      [0, 0.25, 0.5, 0.75, 1].map((level) => svg("circle", { r: radiusOf(level), class: level < 1 ? "grid" : "grid rim" })),
      points.map((_, place) => spoke(place, at(place, RADIUS), "grid")),
      count > 2 ? svg("polygon", { class: "area", points: points.join(" ") }) : points.map((end, place) => spoke(place, end, "area")),
      points.map(([cx, cy], place) => svg("circle", { cx, cy, r: 6, class: `point ${attributes[place].status}` })),
      attributes.map((attribute, place) => label(attribute, at(place, RADIUS + 11), count > 8))));
}
