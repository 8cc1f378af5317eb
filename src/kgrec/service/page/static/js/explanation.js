// The dialog that says why an item is on the list, or why it is not.

import { newestOnly, post } from "./api.js";
import { loadFacts } from "./asked.js";
import { button, byId, el, fill, section, withKey } from "./dom.js";
import { driverSection } from "./drivers.js";
import { extras } from "./extras.js";
import { factList } from "./facts.js";
import { percent } from "./format.js";
import { matchTable } from "./match-table.js";
import { proofSection } from "./proof.js";
import { radar } from "./radar.js";
import { reasonList, summaryOf } from "./reasons.js";
import { update } from "./state.js";
import { textSections } from "./text-evidence.js";

const dialog = byId("explanation");
const body = byId("explanation-body");
const newest = newestOnly();
let opener = null;

function reasonSection({ rank, explanation }) {
  const alternative = explanation.reasons.find((reason) => reason.kind === "alternative")?.evidence[0].alternative;
  return section(rank === null ? "Why not" : "Why this one",
    reasonList(explanation.reasons),
    el("p.label", {}, summaryOf(explanation)),
    alternative !== undefined && el("p", {}, button(".button.soft", "See the alternative", () => update({ item: alternative }))));
}

function show({ item, facts, question, query }) {
  const { explanation } = item;
  const hasMatch = explanation.attributes.length > 0;
  const place = item.rank === null ? "Not on your list" : `Number ${item.rank} on your list`;
  const confidence = query && `confidence ${percent(explanation.confidence)} of the first's`;
  present(item.title, [place, confidence, `item ${item.item_id}`].filter(Boolean).join(" · "), facts, [
    el("div.columns", {},
      reasonSection(item),
      hasMatch && section("How it matches", radar(explanation.attributes)),
      query && textSections(explanation, query),
      hasMatch && section("Point by point", matchTable(explanation, facts)),
      driverSection(explanation, item.score)),
    proofSection(explanation),
    !query && extras(question, item),
  ]);
  byId("wording").hidden = Boolean(query);
}

function present(title, place, facts, content) {
  byId("explanation-title").textContent = title;
  byId("explanation-place").textContent = place;
  fill(byId("explanation-facts"), factList(facts.filter((fact) => !fact.in_title)));
  fill(body, content, byId("close"));
  body.ariaBusy = "false";
}

/** An item on the list is explained by the list's own answer, so the two can't disagree. */
async function load(id, { question, answer, facts }, signal) {
  const listed = answer.items.find((item) => item.item_id === id);
  if (listed) return { item: listed, facts: facts.get(id)?.facts ?? [], question, query: answer.query };
  if ("text" in question) throw new Error("That item isn't on the list for this text.");
  const [why, own] = await Promise.all([post("why-not", { ...question, item: id }, signal), loadFacts([id], signal)]);
  return { item: why.items[0], facts: own.get(id)?.facts ?? [], question };
}

/** Opens it on an item, or with null closes it. */
export function showExplanation(id, list) {
  if (id === null) return closeExplanation();
  if (!dialog.open) {
    opener = document.activeElement;
    present("Loading…", "", [], null);
    dialog.showModal();
  }
  body.ariaBusy = "true";
  newest((signal) => load(id, list, signal), show,
    (error) => present(`Item ${id}`, "", [], el("p.error", { role: "alert" }, error.message)));
}

export function closeExplanation() {
  newest(() => null, () => {});
  if (!dialog.open) return;
  dialog.close();
  // A change of tone redraws the cards, so the button that opened it may have a successor.
  const successor = opener.isConnected ? opener : withKey(byId("list"), opener.dataset.key);
  (successor && successor !== document.body ? successor : byId("heading")).focus();
}

function dismiss() {
  closeExplanation();
  update({ item: null });
}

byId("close").addEventListener("click", dismiss);
dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  dismiss();
});
dialog.addEventListener("mousedown", ({ clientX: x, clientY: y, target }) => {
  const box = dialog.getBoundingClientRect();
  if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) dismiss();
});
