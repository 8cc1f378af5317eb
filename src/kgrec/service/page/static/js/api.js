// Calling the service.

import { askForToken, storedToken } from "./token.js";

async function call(path, options) {
  for (;;) {
    const token = storedToken();
    const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(path, { ...options, headers }).catch(() => {
      throw new Error("The service didn't answer. Check the connection, and try again.");
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const body = await response.json().catch(() => ({}));
      const message = body.error ?? `The service answered with status ${response.status}.`;
      throw Object.assign(new Error(message), { status: response.status });
    }
    if (token === storedToken()) await askForToken();
  }
}

/** A list becomes a repeated name, and null is left out. */
export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs).toString();
}

export async function get(path, values = {}, signal = null) {
  return (await call(`${path}?${queryString(values)}`, { signal })).json();
}

export function send(path, body, signal = null) {
  const headers = { "Content-Type": "application/json" };
  const given = JSON.stringify(body, (_, value) => value ?? undefined);
  return call(path, { method: "POST", headers, body: given, signal });
}

export const post = async (...request) => (await send(...request)).json();

/** Gives a runner under which only the newest task's result, or error, is ever shown. */
export function newestOnly() {
  let controller;
  return async (task, show, fail) => {
    controller?.abort();
    const { signal } = (controller = new AbortController());
    try {
      const result = await task(signal);
      if (!signal.aborted) show(result);
    } catch (error) {
      if (!signal.aborted) fail(error);
    }
  };
}
