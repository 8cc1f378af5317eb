// The chips that say what the list was asked for, in the service's own reading.

import { post } from "./api.js";
import { button, el } from "./dom.js";
import { shortLabel } from "./format.js";
import { readState, update } from "./state.js";

/** Titles and facts by item id. An id that the catalogue lacks has no entry. */
export async function loadFacts(ids, signal) {
  const { items } = ids.length ? await post("facts", { items: ids }, signal) : { items: [] };
  return new Map(items.map((item) => [item.item_id, item]));
}

export async function loadAsked({ user, wish, require, liked = [], style }, signal) {
  const [preferences, titles] = await Promise.all([
    post("preferences", { user, wish, require }, signal),
    loadFacts(liked, signal),
  ]);
  return { ...preferences, liked: liked.map((id) => ({ id, title: titles.get(id)?.title ?? id })), style };
}

function chip(tag, text, remove) {
  const cross = button("", "×", remove, { "aria-label": `Remove ${text}`, "data-key": `${tag} ${text}` });
  return el("li.chip", {}, el("small", {}, tag), el("span", {}, text), cross);
}

const without = (name, value) => () =>
  update({ [name]: readState()[name].filter((each) => each !== value), n: null });

/** A question can replace a stored wish, but not drop one. So these have no cross. */
function storedChip({ expression, text, required, replaced }) {
  const tag = replaced ? "Replaced" : required ? "Saved must-have" : "Saved";
  const title = required ? "It always holds." : "A wish on the same attribute replaces it.";
  return el("li.chip.saved", { title }, el("small", {}, tag), el(replaced ? "s" : "span", {}, shortLabel(text ?? expression)));
}

export function askedChips({ asked = [], stored = [], liked = [], style }) {
  return [
    asked.map(({ expression, text, required, problem }) =>
      chip(problem ? "Not understood" : required ? "Must have" : "Wish", problem ? expression : shortLabel(text),
        without(required ? "require" : "wish", expression))),
    liked.map(({ id, title }) => chip("Liked", title, without("liked", id))),
    style && chip("Style", style, () => update({ style: null })),
    stored.map(storedChip),
  ];
}
