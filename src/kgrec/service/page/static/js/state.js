// What is being asked. It lives in the URL's fragment, so reload, back and links all work.

import { queryString } from "./api.js";

export const PAGE_SIZE = 10;

/** `text` is null when the list is for a person. `item` is the one whose explanation is open. */
export function readState() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const one = (name) => [name, fragment.get(name) || null];
  const all = (name) => [name, [...new Set(fragment.getAll(name))]];
  return {
    ...Object.fromEntries(["user", "tone", "style", "n", "item"].map(one)),
    ...Object.fromEntries(["wish", "require", "liked"].map(all)),
    text: fragment.get("text"),
  };
}

/** Takes effect at once, so that the next change builds on this one. */
export function update(changes) {
  const fragment = queryString({ ...readState(), ...changes });
  if (fragment !== location.hash.slice(1)) history.pushState(null, "", `#${fragment}`);
  dispatchEvent(new Event("statechange"));
}

export function onState(show) {
  for (const name of ["statechange", "popstate"]) addEventListener(name, () => show(readState()));
  show(readState());
}

/** The body of a request. A text takes no user, liked items, tone or style. */
export function question({ user, liked, tone, style, text, wish, require, n }) {
  const common = { wish, require, n: Number(n) || PAGE_SIZE };
  return text === null ? { ...common, user, liked, tone, style } : { ...common, text };
}
