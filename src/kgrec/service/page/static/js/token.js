// The service's token: asked for when needed, and kept for as long as the tab is open.

import { el } from "./dom.js";

const KEY = "kgrec-token";
let asking = null;

export const storedToken = () => sessionStorage.getItem(KEY);

export function askForToken() {
  asking ??= new Promise((resolve, reject) => {
    const field = el("input.field", { type: "password", required: true, pattern: "[ -~]+" });
    const form = el("form.stack", { method: "dialog" },
      el("h2", { id: "token-heading" }, "This service needs a token"),
      storedToken() && el("p.error", { role: "alert" }, "That token wasn't accepted."),
      el("label.stack.tight", {}, el("span.label", {}, "Token"), field),
      el("button.button.primary", { value: "given" }, "Continue"));
    const dialog = el("dialog.token", { "aria-labelledby": "token-heading" }, form);
    dialog.addEventListener("close", () => {
      dialog.remove();
      asking = null;
      if (!dialog.returnValue) return reject(new Error("Nothing can be shown without the token."));
      resolve(sessionStorage.setItem(KEY, field.value.trim()));
    });
    document.body.append(dialog);
    dialog.showModal();
  });
  return asking;
}
