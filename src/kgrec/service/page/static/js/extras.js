// What an explanation fetches only when asked: what would change it, and charts to keep.

import { post, send } from "./api.js";
import { button, el, fill, section, showError } from "./dom.js";
import { reasonList } from "./reasons.js";

const WHAT_IF = ["influence", "counterfactual"];

function whatIf({ notes, items: [{ explanation }] }) {
  const reasons = explanation.reasons.filter((reason) => WHAT_IF.includes(reason.kind));
  const paths = explanation.paths ?? [];
  return el("div.columns", {},
    section("What would change it", reasons.length ? reasonList(reasons) : el("p.lead", {}, notes.join(" ") || "Nothing was found.")),
    paths.length > 0 && section("Links to your history", reasonList(paths),
      el("p.hint", {}, "A link connects two items. It need not have moved the score.")));
}

async function download(request, kind) {
  const response = await send("chart", { ...request, kind, format: "png" });
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: `${kind}.png` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function extras(question, { item_id: item, rank, explanation }) {
  const [found, problem] = [el("div", { "aria-live": "polite" }), el("div", { role: "alert" })];
  const action = (label, task) => button(".button", label, async ({ currentTarget }) => {
    currentTarget.ariaDisabled = "true";
    showError(problem, await task().then(() => null, (error) => error));
    currentTarget.ariaDisabled = "false";
  });
  const request = { ...question, item };
  const dig = async () => {
    fill(found, whatIf(await post("explain", { ...request, paths: true, counterfactuals: true })));
    found.scrollIntoView({ block: "nearest" });
  };
  return el("div.stack.loose", {},
    el("div.row.wrap", {},
      rank !== null && action("What would change it?", dig),
      explanation.attributes.length > 0 && action("Save the radar", () => download(request, "radar")),
      action("Save the waterfall", () => download(request, "waterfall"))),
    problem, found);
}
