// An explanation's sentences, each marked as for or against where that is certain.

import { el } from "./dom.js";

const FOR = new Set(["wish", "rule", "taste", "history", "peers", "popularity"]);
const AGAINST = new Set(["trade-off", "drawback", "unavailable"]);

export const isDownside = ({ kind, evidence }) =>
  AGAINST.has(kind) || (kind === "driver" && evidence[0].contribution < 0);

export function reasonList(reasons) {
  return el("ul.reasons", {}, reasons.map((reason) => {
    const [status, sign] = isDownside(reason) ? ["near", "!"] : FOR.has(reason.kind) ? ["met", "✓"] : ["unknown", "i"];
    return el("li", {}, el(`span.sign.${status}`, { "aria-hidden": "true" }, sign),
      el("span", {}, reason.text, reason.model_written && el("span.hint", {}, " (model-written)")));
  }));
}

/** What the text says after its reasons: the match, in the chosen tone. */
export function summaryOf({ text, reasons }) {
  return text.slice(reasons.map((reason) => reason.text).filter(Boolean).join(" ").length).trim();
}
