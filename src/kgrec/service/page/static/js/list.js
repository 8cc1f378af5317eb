// Fetching the list for the current state, and showing it with its notes.

import { newestOnly, post } from "./api.js";
import { askedChips, loadAsked, loadFacts } from "./asked.js";
import { card } from "./card.js";
import { button, byId, el, fill } from "./dom.js";
import { closeExplanation, showExplanation } from "./explanation.js";
import { PAGE_SIZE, question, readState, update } from "./state.js";
import { topicSection } from "./text-evidence.js";

const MOST_ITEMS = 100;
const [newestList, newestChips] = [newestOnly(), newestOnly()];
const [heading, cards] = [byId("heading"), byId("list")];
let asking = null;
let current = null;

async function load(asked, signal) {
  const answer = asked.text === "" ? { items: [], notes: [] } : await post("recommend", asked, signal);
  const facts = await loadFacts(answer.items.map((item) => item.item_id), signal);
  return { question: asked, answer, facts };
}

function headingOf({ text, user, wish, require, liked }) {
  if (text !== undefined) return "Recommended for your text";
  if (user) return `Recommended for ${user}`;
  return wish.length || require.length || liked.length ? "Recommended for you" : "Where to start";
}

function emptyState({ text }) {
  const [title, advice] = text === ""
    ? ["Paste a text to begin", "You will see what suits it, and which of its words count."]
    : ["Nothing to recommend", "The notes above say why."];
  return el("div.panel.empty", {}, el("h2", {}, title), el("p.lead", {}, advice));
}

function present(asked, status, { problem, notes = [], items, after, hasMore = false }) {
  heading.textContent = headingOf(asked);
  byId("status").textContent = status;
  fill(byId("problem"), problem, heading);
  fill(byId("notes"), notes.map((note) => el("p.note", {}, note)));
  fill(cards, items, heading);
  fill(byId("after-list"), after);
  byId("more").hidden = !hasMore;
  cards.ariaBusy = "false";
}

function show(list) {
  const { question: asked, answer: { items, notes, topics }, facts } = list;
  const firstNew = document.activeElement === byId("more") ? cards.children.length : null;
  const related = topicSection("Topics related to your text", topics);
  present(asked, items.length ? `Top ${items.length}, starting with ${items[0].title}` : "No results", {
    notes,
    items: items.map((item) => card(item, facts.get(item.item_id)?.facts ?? [], "text" in asked)),
    after: items.length ? related && el("div.panel", {}, related) : emptyState(asked),
    hasMore: items.length === asked.n && asked.n + PAGE_SIZE <= MOST_ITEMS,
  });
  if (firstNew !== null) (cards.children[firstNew]?.querySelector("button") ?? heading).focus();
  current = list;
  showExplanation(readState().item, list);
}

/** The old list goes: under the new wishes, it would be false. */
function fail(asked, error) {
  asking = null;
  closeExplanation();
  const problem = el("div.error.row.wrap.apart", {}, el("p", {}, error.message), el("div.row", {},
    button(".button", "Try again", () => update({})),
    button(".button", "Start again", () => (location.hash = ""))));
  present(asked, "No results", { problem });
}

export function showList(state) {
  const asked = question(state);
  if (JSON.stringify(asked) === asking) return current && showExplanation(state.item, current);
  [asking, current] = [JSON.stringify(asked), null];
  cards.ariaBusy = "true";
  const showChips = (chips) => fill(byId("asked"), chips, heading);
  newestChips((signal) => loadAsked(asked, signal), (found) => showChips(askedChips(found)), () => showChips(null));
  newestList((signal) => load(asked, signal), show, (error) => fail(asked, error));
}
