// An item's facts.

import { el } from "./dom.js";
import { shortLabel } from "./format.js";

export function factList(facts) {
  return facts.length > 0 && el("dl.facts", {}, facts.map(({ label, text }) =>
    el("div", {}, el("dt", {}, shortLabel(label)), el("dd", {}, text))));
}
