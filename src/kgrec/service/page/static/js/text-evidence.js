// Why an item suits a text: similar documents, highlights and topics.

import { el, section } from "./dom.js";
import { percent, upperFirst } from "./format.js";

const LIGHTS = { green: "met", orange: "near", red: "missed" };

function documentList(documents) {
  if (!documents.length) return el("p.lead", {}, "None of its documents is among those most like your text.");
  return el("ul.stack", {}, documents.map(({ rank, light, title, year, document_id: id }) =>
    el("li.document", {}, el(`span.badge.${LIGHTS[light]}`, {}, `No. ${rank}`),
      el("span", {}, title, el("small", {}, [year, `document ${id}`].filter(Boolean).join(", "))))));
}

/** Spans count code points, as Python does. JavaScript's own indices don't. */
function passage(query, { terms, sentence }) {
  const characters = [...query];
  const spans = terms.flatMap((term) => term.spans);
  const cuts = [...new Set([0, characters.length, ...spans.flat(), ...(sentence?.span ?? [])])].sort((a, b) => a - b);
  const runs = cuts.slice(1).map((end, at) => {
    const holds = ([first, last]) => first <= cuts[at] && end <= last;
    const classes = sentence && holds(sentence.span) ? ".key-sentence" : "";
    return el((spans.some(holds) ? "mark" : "span") + classes, {}, characters.slice(cuts[at], end).join(""));
  });
  return el("blockquote.passage", { tabindex: 0, "aria-label": "Your text" }, runs);
}

function cloud(terms) {
  const heaviest = Math.max(...terms.map(({ weight }) => weight));
  return el("ul.cloud", {}, terms.map(({ term, weight }) => {
    const word = el("li", {}, term);
    word.style.fontSize = `${0.7 + (0.4 * Math.max(weight, 0)) / heaviest}rem`;
    return word;
  }));
}

export function topicSection(heading, topics) {
  return topics?.length > 0 && section(heading, el("div.columns", {}, topics.map(({ label, share, terms }) =>
    el("div.stack.tight", {}, el("p", {}, el("b", {}, upperFirst(label)), " ", el("span.badge", {}, `${percent(share)} share`)), cloud(terms)))));
}

export function textSections(explanation, query) {
  return [
    section("What counts in your text", passage(query, explanation.highlights),
      el("p.hint", {}, "Marked terms count most for it. The sentence that adds most is bold.")),
    section("Its most similar documents", documentList(explanation.similar_documents),
      el("p.hint", {}, "Numbered by likeness to your text, among all documents.")),
    topicSection("Its topics", explanation.topics),
  ];
}
