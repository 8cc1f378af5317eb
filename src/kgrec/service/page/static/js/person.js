// Choosing whom the list is for.

import { get, newestOnly } from "./api.js";
import { button, el, fill } from "./dom.js";
import { findItems, findUsers, searchBox } from "./search.js";
import { onState, readState, update } from "./state.js";

export const like = (id) => update({ liked: [...readState().liked, id], n: null });

export const likedSearch = () =>
  searchBox({ label: "Something you like", placeholder: "Search by name or id", find: findItems, choose: ({ id }) => like(id) });

function recentHistory({ history }) {
  if (!history.length) return el("p.hint", {}, "No history yet.");
  return el("details.control", {}, el("summary", {}, "Recent history"),
    el("ul.stack", {}, history.map(({ title, rating }) =>
      el("li", {}, title, rating != null && el("span.hint", {}, ` · rated ${rating}`)))));
}

export function userPicker() {
  const box = searchBox({
    label: "User", placeholder: "Search, or stay a guest", find: findUsers,
    choose: ({ id }) => update({ user: id, liked: [], n: null }),
  });
  const [current, history] = [el("div"), el("div")];
  const newest = newestOnly();
  let shown;
  onState(({ user }) => {
    if (user === shown) return;
    shown = user;
    fill(current, user && el("p.row.apart", {}, el("span", {}, "Showing ", el("b", {}, user)),
      button(".link", "Switch to guest", () => update({ user: null, n: null }))), box.querySelector("input"));
    fill(history, null);
    // The list's own request reports an unknown user.
    newest((signal) => user && get("user", { user }, signal), (found) => fill(history, found && recentHistory(found)), () => {});
  });
  return el("div.stack.tight", {}, box, current, history);
}
