// One screen of a study: what is shown, and its questions.

import { el, newId } from "./dom.js";
import { factList } from "./facts.js";
import { upperFirst } from "./format.js";

const MOST_ON_A_SCALE = 7;

function questionField({ name, prompt, options, optional }) {
  if (options.length > MOST_ON_A_SCALE) {
    const id = newId();
    return el("div.question", {}, el("label.label", { for: id }, prompt),
      el("select", { id, name, required: !optional }, el("option", { value: "" }, "No answer"),
        options.map(({ value, label }) => el("option", { value }, label))));
  }
  return el("fieldset.question", {}, el("legend.label", {}, upperFirst(prompt)),
    el("div.scale", {}, options.map(({ value, label }) =>
      el("label", {}, el("input", { type: "radio", name, value, required: !optional }), el("span", {}, label)))));
}

function subject({ title, facts, texts }) {
  const name = (at) => (texts.length > 1 ? `Explanation ${"AB"[at]}` : "Explanation");
  return title !== null && el("div.subject.panel.stack", {}, el("h2", {}, title), factList(facts),
    texts.length > 0 && el("div.texts", {}, texts.map((text, at) => el("section", {}, el("h3", {}, name(at)), el("p", {}, text)))));
}

export const screenBody = (screen, form) => el("div.screen.stack.loose", {}, subject(screen), form);

export const questionFields = ({ questions }) => [
  questions.map(questionField),
  questions.some((question) => question.optional) && el("p", {}, el("button.link", { type: "reset" }, "Clear these answers")),
];

export function answersIn(form) {
  return Object.fromEntries([...new FormData(form)].filter(([, value]) => value).map(([name, value]) => [name, Number(value)]));
}
