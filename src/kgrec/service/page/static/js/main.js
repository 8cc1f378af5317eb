// Starts the page: builds its controls from the catalogue, and keeps them in step with the state.

import { get } from "./api.js";
import { button, byId, el, fill, onSubmit } from "./dom.js";
import { upperFirst } from "./format.js";
import { showList } from "./list.js";
import { likedSearch, userPicker } from "./person.js";
import { findItems, searchBox } from "./search.js";
import { PAGE_SIZE, onState, question, readState, update } from "./state.js";
import { wishPanel } from "./wishes.js";

const onClick = (id, handler) => byId(id).addEventListener("click", handler);

function chooser(id, name, choices, usual) {
  const select = byId(id);
  fill(select, choices.map((value) => el("option", { value }, upperFirst(value))));
  select.addEventListener("change", () => update({ [name]: select.value === usual ? null : select.value }));
  onState((state) => (select.value = state[name] ?? usual));
}

function textMode({ text_queries: isOffered }) {
  const field = byId("text");
  const ask = (text) => update({ text, n: null });
  byId("modes").hidden = !isOffered;
  onClick("for-person", () => ask(null));
  onClick("for-text", () => ask(field.value.trim()));
  byId("text-form").addEventListener("submit", onSubmit(() => ask(field.value.trim())));
  let shown = null;
  onState(({ text }) => {
    const isText = text !== null;
    if (isText && text !== shown) field.value = shown = text;
    byId("for-person").ariaPressed = String(!isText);
    byId("for-text").ariaPressed = String(isText);
    byId("text-form").hidden = !isText;
    for (const id of ["person", "liked", "tone-field", "why-not"]) byId(id).hidden = isText;
  });
}

function start(catalogue) {
  // With documents and no users, a text is the likeliest question.
  if (catalogue.text_queries && !catalogue.counts.users && !location.href.includes("#")) history.replaceState(null, "", "#text=");
  fill(byId("person"), catalogue.counts.users > 0 && userPicker());
  fill(byId("liked"), likedSearch());
  fill(byId("wishes"), wishPanel(catalogue));
  fill(byId("why-not"), searchBox({
    label: `Why not another ${catalogue.noun}?`, placeholder: "Search by name or id",
    find: findItems, choose: ({ id }) => update({ item: id }),
  }));
  chooser("tone", "tone", catalogue.tones, "neutral");
  chooser("explanation-tone", "tone", catalogue.tones, "neutral");
  chooser("style", "style", catalogue.styles, "default");
  textMode(catalogue);
  onClick("skip", () => byId("heading").focus());
  onClick("more", () => update({ n: question(readState()).n + PAGE_SIZE }));
  onClick("fold", ({ target }) => (target.ariaExpanded = String(target.ariaExpanded !== "true")));
  onState(showList);
}

get("catalogue").then(start, (error) => {
  byId("status").textContent = "";
  byId("list").ariaBusy = "false";
  fill(byId("problem"), el("div.error.row.wrap.apart", {}, el("p", {}, error.message), button(".button", "Try again", () => location.reload())));
});
