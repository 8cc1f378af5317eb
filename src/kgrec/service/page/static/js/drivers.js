// What moved the score, as a waterfall from the baseline.

import { el, section } from "./dom.js";
import { counted, decimal, upperFirst } from "./format.js";

const MOST_NAMED = 6;

function steps({ baseline, drivers }, score) {
  const moving = drivers.filter((driver) => driver.contribution !== 0)
    .sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));
  const rest = moving.length > MOST_NAMED + 1 ? moving.splice(MOST_NAMED) : [];
  if (rest.length) {
    moving.push({ name: counted(rest.length, "other"), contribution: rest.reduce((sum, each) => sum + each.contribution, 0) });
  }
  let level = baseline;
  return [
    { name: "baseline", from: 0, to: baseline, kind: "unknown", text: decimal(baseline) },
    ...moving.map(({ name, contribution }) => ({
      name, from: level, to: (level += contribution),
      kind: contribution > 0 ? "met" : "missed", text: decimal(contribution, "always"),
    })),
    { name: "score", from: 0, to: score, kind: "total", text: decimal(score) },
  ];
}

export function driverSection(explanation, score) {
  if (explanation.baseline === null) return null;
  const bars = steps(explanation, score);
  const ends = bars.flatMap(({ from, to }) => [from, to]);
  const low = Math.min(...ends), span = Math.max(...ends) - low || 1;
  return section("What moved its score",
    el("ul.bars", {}, bars.map(({ name, from, to, kind, text }) => {
      const bar = el("i");
      bar.style.marginLeft = `min(${(100 * (Math.min(from, to) - low)) / span}%, 100% - 2px)`;
      bar.style.width = `${(100 * Math.abs(to - from)) / span}%`;
      return el(`li.${kind}`, {}, el("span", {}, upperFirst(name)), el("span.track", {}, bar), el("span", {}, text));
    })),
    el("p.hint", {}, "The parts add up to the score, before rounding. A score orders this list, and is neither a percentage nor a chance."));
}
