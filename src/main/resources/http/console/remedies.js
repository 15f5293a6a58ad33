/** What bulkhead explain says. The job connects to its databases for that, so it is asked only when the failures change. */
import { Refused, ask } from './api.js';
import { element, links, show } from './dom.js';
import { count } from './words.js';

const SHOWN = 20;
const PAUSE_MS = 5000;

/** @type {Map<Element, {path: string, about: ?string, due: number}>} */
const asked = new Map();

/**
 * Returns at once, and fills the place when the answer comes.
 * @param {Element} place @param {string} path @param {string} about differs whenever the failures do
 */
export function showRemedies(place, path, about) {
  const last = asked.get(place);
  if (last?.path !== path) {
    show(place, faint('Looking for remedies…'));
  } else if (last.about === about || performance.now() < last.due) {
    return;
  }
  const own = { path, about, due: Infinity };
  asked.set(place, own);
  ask(path).then(describeAll, (error) => {
    own.about = null;
    return [faint(error instanceof Refused ? error.message : 'The job does not answer.')];
  }).then((parts) => {
    own.due = performance.now() + PAUSE_MS;
    if (asked.get(place) === own) {
      show(place, ...parts);
    }
  });
}

const faint = (text) => element('p', { class: 'faint' }, text);

function describeAll({ causes, notes }) {
  return [
    ...causes.slice(0, SHOWN).map(describe),
    ...(causes.length > SHOWN ? [faint(`bulkhead explain has ${count(causes.length - SHOWN, 'more cause')}.`)] : []),
    ...notes.map(faint),
  ];
}

function describe({ cause, end, meaning, failed_tables: failed, remedies }) {
  return element('div', { class: 'finding' },
    element('h3', {}, `At the ${end}: ${meaning}`),
    element('p', {}, ...links(failed.map((failure) => failure.table_path))),
    element('p', {}, remedies.length === 1 ? 'Do this:' : 'Do one of these:'),
    element('ol', {}, ...remedies.map((remedy) => option(remedy, end, failed.length))),
    cause === 'missing_column' ? element('p', {}, 'After adding a column, copy the table afresh to fill it in the rows that the target has already.') : '');
}

function option({ advice, loss, sql, run_as: user, settings, tables }, end, all) {
  return element('li', {},
    element('p', {}, advice),
    loss ? element('p', { class: 'loss' }, element('b', {}, 'Destructive: '), `${loss}.`) : '',
    ...block(`At the ${end}, as ${user}:`, sql.map((statement) => `${statement};`)),
    ...block('In the job file, followed by a restart:', settings.map((setting) => setting.replace('=', ': '))),
    tables.length < all ? element('p', {}, 'Only for: ', ...links(tables)) : '');
}

const block = (label, lines) => (lines.length ? [faint(label), element('pre', {}, lines.join('\n'))] : []);
