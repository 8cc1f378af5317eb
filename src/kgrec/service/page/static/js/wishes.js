// The panel of wishes, made from the catalogue's attributes.

import { post } from "./api.js";
import { el, newId, onSubmit, showError } from "./dom.js";
import { EDITORS } from "./editors.js";
import { shortLabel } from "./format.js";
import { onState, readState, update } from "./state.js";

function mustHave(of, onchange) {
  const box = el("input", { type: "checkbox", "aria-label": `Must have: ${of}`, onchange });
  return [box, el("label.check.aside", {}, box, "Must have")];
}

/** An editor with its "Must have" box. It replaces only the expressions that it shows. */
function control(attribute) {
  const editor = EDITORS[attribute.kind](attribute, changed);
  const [must, mustLabel] = mustHave(attribute.label, changed);
  let shown = { kind: "wish", expressions: [] };

  function changed() {
    const state = readState();
    state[shown.kind] = state[shown.kind].filter((each) => !shown.expressions.includes(each));
    state[must.checked ? "require" : "wish"].push(...editor.read());
    update({ ...state, n: null });
  }

  onState((state) => {
    const kind = state.wish.some(editor.owns) || !state.require.some(editor.owns) ? "wish" : "require";
    const before = shown;
    shown = { kind, expressions: state[kind].filter(editor.owns) };
    editor.show(shown.expressions);
    // With nothing set, the box keeps its tick for the value that is about to be.
    if (shown.expressions.length || before.expressions.length) must.checked = kind === "require";
  });
  return [editor.element, mustLabel];
}

function typedWish(attributes) {
  const number = attributes.find((attribute) => attribute.kind === "number" && attribute.max !== null);
  const field = el("input.field", {
    id: newId(), required: true, autocomplete: "off", autocapitalize: "none", spellcheck: "false",
    placeholder: number ? `${number.name}<=${Math.round((number.min + number.max) / 2)}` : "title=words",
  });
  const [must, mustLabel] = mustHave("the typed wish");
  const problem = el("div", { role: "alert" });

  async function add() {
    const [kind, expression] = [must.checked ? "require" : "wish", field.value.trim()];
    try {
      const { asked } = await post("preferences", { [kind]: [expression] });
      if (asked[0].problem) throw new Error(asked[0].problem);
      field.value = "";
      showError(problem, null);
      update({ [kind]: [...readState()[kind], expression], n: null });
    } catch (error) {
      showError(problem, error);
    }
  }

  return el("form.stack.tight", { onsubmit: onSubmit(add) },
    el("label.label", { for: field.id }, "Or type a wish"),
    el("div.row", {}, field, el("button.button", {}, "Add")), mustLabel, problem);
}

/** Its heading is marked while one of its fields is set. */
const group = (label, open, content) =>
  el("details.control", { open }, el("summary", {}, shortLabel(label)), el("div.stack", {}, content));

const isPrice = ({ name, unit }) => name === "price" || /\p{Sc}/u.test(unit ?? "");

export function wishPanel({ attributes }) {
  const classes = attributes.filter((attribute) => attribute.kind === "class");
  const others = attributes.filter((attribute) => attribute.kind !== "class")
    .sort((a, b) => isPrice(b) - isPrice(a));
  // Opened at first: the leading attribute of each kind.
  const leading = ["number", "category"].map((kind) => others.find((other) => other.kind === kind));
  const groups = others.map((other) => group(other.label, leading.includes(other), control(other)));
  if (classes.length) {
    groups.push(group("qualities", false, classes.map((each) => el("div.row.apart", {}, control(each)))));
  }
  return el("div.stack", {},
    el("div", {}, el("h2", {}, "Wishes"), el("p.hint", {}, "A wish moves items up. A must-have rules the others out.")),
    el("div", {}, groups), typedWish(others));
}
