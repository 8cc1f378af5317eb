// The study: consent and preferences, then whichever screen the service says is next.

import { get, newestOnly, post } from "./api.js";
import { askedChips, loadAsked } from "./asked.js";
import { button, byId, el, fill, onSubmit, showError } from "./dom.js";
import { likedSearch } from "./person.js";
import { onState, readState } from "./state.js";
import { answersIn, questionFields, screenBody } from "./study-screen.js";
import { wishPanel } from "./wishes.js";

const KEY = "kgrec-participant";

// Made here, and kept before it is sent, so that a repeated request enrols nobody twice.
const key = localStorage.getItem(KEY) ?? newKey();
localStorage.setItem(KEY, key);

function newKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

function present(title, lead, content) {
  const heading = el("h1", { tabindex: -1 }, title);
  fill(byId("study"), [el("div.stack.tight", {}, heading, el("p.lead", {}, lead)), content]);
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** A form that keeps what was entered if sending fails, so that it can be sent again. */
function sendingForm(fields, label, send) {
  const [problem, submit] = [el("div", { role: "alert" }), el("button.button.primary", {}, label)];
  const form = el("form.panel.stack.loose", {}, fields, problem, submit);
  form.addEventListener("submit", onSubmit(async () => {
    if (submit.ariaDisabled === "true") return;
    submit.ariaDisabled = "true";
    await send(form).then(showProgress, (error) => showError(problem, error));
    submit.ariaDisabled = "false";
  }));
  return form;
}

function showProgress({ done, total, screen }) {
  // What the participant asked for shouldn't greet the next one.
  history.replaceState(null, "", location.pathname);
  fill(byId("progress"), [`${done} of ${total} done`, el("progress", { value: done, max: total, "aria-label": "Progress" })]);
  if (screen) {
    const send = (form) => post("study/answers", { key, screen: done, answers: answersIn(form) });
    return present(screen.heading, screen.lead, screenBody(screen, sendingForm(questionFields(screen), "Save and continue", send)));
  }
  present("Thank you", "That was the last question. All your answers are saved.",
    el("p", {}, button(".button", "Start for another participant", () => {
      localStorage.removeItem(KEY);
      location.reload();
    })));
}

async function showStart() {
  const [catalogue, { advice }] = await Promise.all([get("catalogue"), get("study/plan")]);
  const [likes, wishes] = ["Liked items", "Wishes"].map((name) => el("ul.chips", { "aria-label": name, "aria-live": "polite" }));
  const search = likedSearch();
  const consent = el("label.check", {}, el("input", { type: "checkbox", required: true }), "I am 18 or over, and agree to take part.");
  const terms = el("p.hint", {}, "Your answers, and the suggestions made for you, are saved for research under a random code. You aren't asked for your name. You may stop at any time, and go on later in this browser.");
  const enrol = () => {
    const { wish, require, liked } = readState();
    return post("study/participants", { key, wish, require, liked });
  };
  present("A study of explanations", `You will be shown suggestions, and asked what you think of the reasons given. ${advice}`, [
    el("div.panel.stack.loose", {}, search, likes, wishPanel(catalogue)),
    sendingForm([wishes, terms, consent], "Start", enrol),
  ]);
  const newest = newestOnly();
  const showChips = ({ asked, liked }) => {
    fill(likes, askedChips({ liked }), search.querySelector("input"));
    fill(wishes, askedChips({ asked }), consent.firstChild);
  };
  onState(({ wish, require, liked }) =>
    newest((signal) => loadAsked({ wish, require, liked }, signal), showChips, () => showChips({})));
}

async function resume() {
  const progress = await post("study/progress", { key });
  return progress ? showProgress(progress) : showStart();
}

resume().catch((error) =>
  present("The study can't be shown", error.message, el("p", {}, button(".button", "Try again", () => location.reload()))));
