// Building elements. A string always becomes a text node, so nobody's text can become markup.

export const byId = (id) => document.getElementById(id);

const shown = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...shown(children));
  return element;
}

/** `el("p.hint", {id, onclick}, ...children)`. A child that is false, null or empty is left out. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = filled(document.createElement(tag), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export function svg(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(classes, label, onclick, attributes = {}) {
  return el(`button${classes}`, { type: "button", onclick, ...attributes }, label);
}

export const section = (heading, ...children) => el("section.stack", {}, el("h3", {}, heading), children);

export const withKey = (container, key) =>
  [...container.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);

/** Replaces the children. If focus was among them it goes to the same `data-key`, or to `fallback`. */
export function fill(container, children, fallback) {
  const focused = container.contains(document.activeElement) && document.activeElement;
  container.replaceChildren(...shown([children]));
  if (focused) (withKey(container, focused.dataset.key) ?? fallback)?.focus({ preventScroll: true });
}

export const showError = (container, error) =>
  fill(container, error && el("p.error", {}, error.message));

export function onSubmit(handler) {
  return (event) => {
    event.preventDefault();
    handler(event);
  };
}

let count = 0;
export const newId = () => `id-${++count}`;
