/** A tile for each table. The list offers the same to keyboards and screen readers. */
import { addressOf, badge, byId, element, show } from './dom.js';
import { number } from './words.js';

/** The most urgent first. */
export const STATES = ['QUARANTINED', 'PAUSED', 'COPYING', 'PENDING', 'STREAMING', 'DONE'];

const DENSE_FROM = 2000;

/** @param {{table_path: string, state: string}[]} tables */
export function showTiles(tables) {
  const field = byId('tiles');
  const tiles = [...field.children];
  field.classList.toggle('dense', tables.length > DENSE_FROM);
  tables.forEach(({ table_path: path, state }, at) => {
    const tile = tiles[at] ?? field.appendChild(element('a', { tabindex: '-1' }));
    const title = `${path}: ${state.toLowerCase()}`;
    if (tile.title !== title) {
      Object.assign(tile, { title, className: `tile ${state}`, href: addressOf(path) });
    }
  });
  tiles.slice(tables.length).forEach((surplus) => surplus.remove());

  const census = STATES.map((state) => [state, tables.filter((table) => table.state === state).length]);
  show(byId('legend'), ...census.filter(([, many]) => many > 0)
    .map(([state, many]) => element('li', {}, badge(state), ' ', element('b', {}, number(many)))));
}
