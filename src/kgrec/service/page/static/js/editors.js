// One editor for each kind of attribute. Each translates between its fields and expressions:
// `owns(expression)`, `show(expressions)` and `read()`.

import { el, newId } from "./dom.js";
import { upperFirst } from "./format.js";

const MOST_PILLS = 14;

const after = (prefix, expression) =>
  expression.startsWith(prefix) ? expression.slice(prefix.length) : null;

/** Without the space, a value such as "<5 years" would make the operator "=<". */
const equals = (name, value) => `${name}=${/^[<>=]/.test(value) ? " " : ""}${value}`;

/** Leaves alone what is being typed, unless the state has changed under it. */
function setValue(field, value) {
  if (field.dataset.shown !== value) field.value = field.dataset.shown = value;
}

function numberEditor({ name, label, unit, min, max }, changed) {
  const bounds = [[">=", "At least", min], ["<=", "At most", max]].map(([operator, words, end]) => ({
    prefix: name + operator,
    words: unit ? `${words} (${unit})` : words,
    field: el("input.field", {
      type: "number", step: "any", placeholder: String(end ?? ""), onchange: changed,
      "aria-label": `${upperFirst(label)}: ${words.toLowerCase()}${unit ? ` (${unit})` : ""}`,
    }),
  }));
  return {
    element: el("div.row", {}, bounds.map(({ words, field }) => el("label", {}, el("span.hint", {}, words), field))),
    owns: (expression) => bounds.some(({ prefix }) => /^-?[\d.]+(e[-+]?\d+)?$/.test(after(prefix, expression))),
    show(expressions) {
      for (const { prefix, field } of bounds) {
        setValue(field, expressions.map((each) => after(prefix, each)).find(Boolean) ?? "");
      }
    },
    read: () => bounds.filter(({ field }) => field.value).map(({ prefix, field }) => prefix + field.value),
  };
}

/** The first values are pills. The others are typed, and become pills once chosen. */
function categoryEditor({ name, label, values }, changed) {
  const pills = el("div.chips", { role: "group", "aria-label": upperFirst(label), onchange: changed });
  const boxes = new Map();
  const add = (value) => {
    boxes.set(value, el("input", { type: "checkbox" }));
    pills.append(el("label.pill", {}, boxes.get(value), value));
  };
  const named = (expression) => after(`${name}=`, expression)?.trim().split("|") ?? [];
  values.slice(0, values.length > MOST_PILLS ? MOST_PILLS / 2 : MOST_PILLS).forEach(add);

  function otherValue() {
    const options = el("datalist", { id: newId() }, values.map((value) => el("option", { value })));
    const field = el("input.field", { list: options.id, placeholder: "Another…", "aria-label": `Another ${label}` });
    field.addEventListener("change", () => {
      const typed = field.value.trim();
      const value = values.find((each) => each.toLowerCase() === typed.toLowerCase()) ?? typed;
      if (!value) return;
      if (!boxes.has(value)) add(value);
      boxes.get(value).checked = true;
      field.value = "";
      changed();
    });
    return [field, options];
  }

  return {
    element: [pills, values.length > MOST_PILLS && otherValue()],
    owns: (expression) => named(expression).length > 0 && named(expression).every((v) => boxes.has(v) || values.includes(v)),
    show(expressions) {
      const chosen = expressions.flatMap(named);
      chosen.filter((value) => !boxes.has(value)).forEach(add);
      boxes.forEach((box, value) => (box.checked = chosen.includes(value)));
    },
    read() {
      const chosen = [...boxes.keys()].filter((value) => boxes.get(value).checked);
      return chosen.length ? [equals(name, chosen.join("|"))] : [];
    },
  };
}

function textEditor({ name, label }, changed) {
  const field = el("input.field", { placeholder: "Words to look for", "aria-label": `Words in the ${label}`, onchange: changed });
  return {
    element: field,
    owns: (expression) => expression.startsWith(`${name}=`),
    show: ([expression = ""]) => setValue(field, after(`${name}=`, expression)?.trim() ?? ""),
    read: () => (field.value.trim() ? [equals(name, field.value.trim())] : []),
  };
}

function classEditor({ name, label }, changed) {
  const box = el("input", { type: "checkbox", onchange: changed });
  return {
    element: el("label.check", {}, box, upperFirst(label)),
    owns: (expression) => expression === name,
    show: (expressions) => (box.checked = expressions.length > 0),
    read: () => (box.checked ? [name] : []),
  };
}

export const EDITORS = { number: numberEditor, category: categoryEditor, text: textEditor, class: classEditor };
