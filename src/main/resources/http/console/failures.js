/** Failures, one by one and by cause. */
import { byId, element, links, show } from './dom.js';
import { showRemedies } from './remedies.js';
import { count, moment } from './words.js';

const SHOWN = 20;

let causes = [];

/** @param {(order: string, tables: string[]) => void} give */
export function setUpCauses(give) {
  byId('causes').addEventListener('click', ({ target }) => {
    if (target.dataset.cause) {
      give('retry', causes[target.dataset.cause].tables);
    }
  });
  byId('mending').addEventListener('toggle', showMending);
}

function showMending() {
  if (byId('mending').open && causes.length > 0) {
    showRemedies(byId('all-remedies'), 'api/remedies', JSON.stringify(causes.map(({ example, tables }) => [example.message_summary, tables])));
  }
}

/** @param {{example: object, tables: string[]}[]} latest @param {boolean} steerable */
export function showCauses(latest, steerable) {
  causes = latest;
  byId('failures').hidden = causes.length === 0;
  const rest = causes.length > SHOWN ? [element('p', {}, `The list has the tables of ${count(causes.length - SHOWN, 'more cause')}.`)] : [];
  show(byId('causes'), ...causes.slice(0, SHOWN).map((cause, at) => describe(cause, at, steerable)), ...rest);
  showMending();
}

function describe({ example, tables }, at, steerable) {
  const retry = element('button', { 'data-cause': String(at), 'data-key': `retry ${tables[0]}` }, `Retry ${count(tables.length, 'table')}`);
  return element('article', {},
    element('div', {},
      element('h3', {}, `${count(tables.length, 'table')} failed in ${example.phase}`),
      element('p', {}, ...links(tables)),
      ...explain(example)),
    steerable ? retry : '');
}

/** @param {object} failure as the status has it */
export function explain(failure) {
  const facts = [failure.plugin_name, failure.sql_state && `SQLSTATE ${failure.sql_state}`, `since ${moment(failure.first_failure_time)}`, `target ${failure.target}`];
  return [
    element('p', { class: 'message' }, failure.message_summary),
    element('p', {}, element('b', {}, 'Hint: '), failure.hint),
    element('p', { class: 'faint' }, facts.filter(Boolean).join(' · ')),
  ];
}
