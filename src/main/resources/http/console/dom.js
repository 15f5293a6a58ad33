/** Builds elements. Texts only ever become text nodes, so no name or message can be markup. */
import { number } from './words.js';

const NAMED = 6;

/** @param {string} id @returns {HTMLElement} */
export const byId = (id) => document.getElementById(id);

/** @param {string} tag @param {Record<string, string>} attributes @param {...(Node | string)} children */
export function element(tag, attributes, ...children) {
  const made = tag === 'svg' || tag === 'polyline'
    ? document.createElementNS('http://www.w3.org/2000/svg', tag)
    : document.createElement(tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

/**
 * Gives the parent these children. Those that are alike stay, and a control that is made anew keeps the focus.
 * @param {Element} parent @param {...Element} children
 */
export function show(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const present = [...parent.children];
  children.forEach((child, at) => {
    if (!present[at]) {
      parent.append(child);
    } else if (!present[at].isEqualNode(child)) {
      present[at].replaceWith(child);
    }
  });
  present.slice(children.length).forEach((surplus) => surplus.remove());
  if (focused) {
    [...parent.querySelectorAll('[data-key]')].find((one) => one.dataset.key === focused)?.focus({ preventScroll: true });
  }
}

/** @param {string} table */
export const addressOf = (table) => `#table=${encodeURIComponent(table)}`;

/** @param {string} table */
export const link = (table) => element('a', { href: addressOf(table), 'data-key': table }, table);

/** The first few, and how many more there are. @param {string[]} tables */
export const links = (tables) => [
  ...tables.slice(0, NAMED).flatMap((table) => [', ', link(table)]).slice(1),
  tables.length > NAMED ? ` and ${number(tables.length - NAMED)} more` : '',
];

/** @param {string} state */
export const badge = (state) => element('span', {}, element('span', { class: `tile ${state}` }), ` ${state.toLowerCase()}`);

/** @param {string[]} headings @param {string[][]} rows @param {number} [texts] how many columns come before the numbers */
export function grid(headings, rows, texts = Infinity) {
  const line = (tag, cells) => element('tr', {}, ...cells.map((cell, at) => element(tag, at < texts ? {} : { class: 'number' }, cell)));
  return element('table', {}, element('thead', {}, line('th', headings)), element('tbody', {}, ...rows.map((row) => line('td', row))));
}

/** A control that is disabled in earnest would lose the focus. @param {Element} control @param {boolean} usable */
export const enable = (control, usable) => control.setAttribute('aria-disabled', String(!usable));

/** @param {Element} control @param {() => void} action */
export function onPress(control, action) {
  control.addEventListener('click', () => control.getAttribute('aria-disabled') === 'true' || action());
}
