// The steps by which the ontology's rules reach a class.

import { el, section } from "./dom.js";
import { upperFirst } from "./format.js";

/** Such as "electric is a kind of electric", which a rule needs and a reader doesn't. */
const isTrivial = ({ triple }) => triple[0] === triple[2];

function proof(evidence) {
  const steps = evidence.filter((step) => !isTrivial(step));
  const numberOf = (triple) => steps.findIndex((step) => String(step.triple) === String(triple)) + 1;
  const grounds = ({ rule, rule_name: name, premises }) => {
    if (rule === null) return "Given";
    const numbers = premises.map(numberOf).filter(Boolean).sort((a, b) => a - b);
    const from = numbers.length ? `From ${new Intl.ListFormat("en-GB").format(numbers.map(String))}, by` : "By";
    return `${from} rule: ${rule}${name ? ` (${name})` : ""}`;
  };
  return el("ol.proof", {}, steps.map((step) => el("li", {}, upperFirst(step.statement), el("small", {}, grounds(step)))));
}

export function proofSection({ reasons }) {
  const proved = reasons.filter((reason) => reason.kind === "rule" && reason.evidence.length);
  return proved.length > 0 && section("Proof", el("div.columns", {}, proved.map((reason) => proof(reason.evidence))));
}
