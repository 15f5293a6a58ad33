/** The job's endpoint. Paths are relative, so that a proxy may serve it under a prefix. */

const TOKEN = 'bulkhead-token';
const PATIENCE_MS = 60_000;

export class Refused extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** It lasts as long as the tab, and no other origin can read it. @param {string} token */
export function keepToken(token) {
  sessionStorage.setItem(TOKEN, token.trim());
}

export function hasToken() {
  return sessionStorage.getItem(TOKEN) !== null;
}

/** Posts the body if there is one. @param {string} path @param {object} [body] */
export async function ask(path, body) {
  const answer = await fetch(path, {
    method: body ? 'POST' : 'GET',
    body: body && JSON.stringify(body),
    headers: { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  const json = await answer.json();
  if (!answer.ok) {
    throw new Refused(answer.status, json.error);
  }
  return json;
}

/** @param {string} table @param {string} what */
export const pathOf = (table, what) => `api/tables/${encodeURIComponent(table)}/${what}`;
