// A search box with suggestions, after the WAI-ARIA combobox pattern.

import { get, newestOnly } from "./api.js";
import { el, fill, newId } from "./dom.js";
import { counted } from "./format.js";

const PAUSE_MS = 120;

export async function findUsers(q, signal) {
  const { users } = await get("users", { q }, signal);
  return users.map(({ user_id: id, interactions }) => ({ id, label: id, detail: counted(interactions, "interaction") }));
}

export async function findItems(q, signal) {
  const { items } = await get("items", { q }, signal);
  return items.map(({ item_id: id, title, available }) =>
    ({ id, label: title, detail: `Item ${id}${available === false ? ", no longer available" : ""}` }));
}

/** `find(text, signal)` gives `{id, label, detail}`s, and `choose` gets the one picked. */
export function searchBox({ label, placeholder, find, choose }) {
  const id = newId();
  const list = el("ul", { id: `${id}-list`, role: "listbox", "aria-label": "Suggestions", tabindex: -1 });
  const status = el("p.hint", { role: "status" });
  const input = el("input.field", {
    id, placeholder, role: "combobox", autocomplete: "off", spellcheck: "false", maxlength: 200,
    "aria-autocomplete": "list", "aria-controls": list.id,
  });
  const newest = newestOnly();
  let options = [], active = -1, timer;

  function show(found, message = "") {
    options = found;
    fill(list, found.map((option, at) =>
      el("li", { id: `${id}-${at}`, role: "option", onclick: () => pick(option) },
        option.label, option.detail && el("small", {}, option.detail))));
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    status.textContent = message;
    status.classList.toggle("unseen", !list.hidden);
    activate(-1);
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((item, place) => (item.ariaSelected = String(place === at)));
    list.children[at]?.scrollIntoView({ block: "nearest" });
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  const offer = (found) => show(found, found.length ? counted(found.length, "suggestion") : "Nothing found.");

  function search(then = offer) {
    clearTimeout(timer);
    newest((signal) => find(input.value.trim(), signal), then, (error) => show([], error.message));
  }

  function close() {
    clearTimeout(timer);
    newest(() => [], show);
  }

  function pick(option) {
    input.value = "";
    close();
    choose(option);
  }

  function pickIfCertain(found) {
    const certain = found.length === 1 ? found[0] : found.find((option) => option.id === input.value.trim());
    if (certain) pick(certain);
    else offer(found);
  }

  const keys = {
    ArrowDown: () => (options.length ? activate((active + 1) % options.length) : search()),
    ArrowUp: () => activate(active > 0 ? active - 1 : options.length - 1),
    Enter: () => (active < 0 ? search(pickIfCertain) : pick(options[active])),
    Escape: close,
  };
  input.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.isComposing) return;
    event.preventDefault();
    keys[event.key]();
  });
  input.addEventListener("input", () => {
    close();
    timer = setTimeout(search, PAUSE_MS);
  });
  input.addEventListener("click", () => search());
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus
  show([]);
  return el("div.stack.tight", {}, el("label.label", { for: id }, label), el("div.search", {}, input, list), status);
}
