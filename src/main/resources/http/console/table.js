/** One table's page. */
import { ask, pathOf } from './api.js';
import { badge, byId, element, enable, grid, onPress, show } from './dom.js';
import { explain } from './failures.js';
import { showActivity } from './pace.js';
import { showRemedies } from './remedies.js';
import { moment, number, size, time } from './words.js';

const FITS = {
  pause: (state) => state !== 'PAUSED',
  resume: (state) => state === 'PAUSED',
  retry: (state) => state === 'QUARANTINED',
  resync: () => true,
};

let shown = '';

/** @param {(order: string, tables: string[]) => void} give */
export function setUpTable(give) {
  for (const button of byId('orders').children) {
    const { order } = button.dataset;
    onPress(button, () => {
      if (order !== 'resync' || confirm(`Copy ${shown} afresh? That replaces its target's rows.`)) {
        give(order, [shown]);
      }
    });
  }
}

/**
 * Asks for what the status lacks, and returns the step that shows it all.
 * @param {object} table its part of the status @param {boolean} steerable
 */
export async function loadTable(table, steerable) {
  const [activity, { letters }] = await Promise.all([
    ask(pathOf(table.table_path, 'activity')),
    table.dead_letters > 0 ? ask(pathOf(table.table_path, 'dead-letters')) : { letters: [] },
  ]);
  return () => {
    shown = table.table_path;
    byId('name').textContent = shown;
    showFacts(table);
    byId('orders').hidden = !steerable;
    [...byId('orders').children].forEach((button) => enable(button, FITS[button.dataset.order](table.state)));
    byId('failure-section').hidden = !table.failure;
    show(byId('failure'), ...(table.failure ? explain(table.failure) : []));
    if (table.failure) {
      showRemedies(byId('remedies'), pathOf(shown, 'remedies'), table.failure.message_summary);
    }
    showActivity(byId('table-activity'), activity);
    showLetters(letters, table.dead_letters);
    const changes = (table.schema_history ?? []).map((event) => [moment(event.time), event.change]).reverse();
    show(byId('history'), changes.length ? grid(['When', 'Change'], changes) : none());
  };
}

const none = () => element('p', { class: 'faint' }, 'None.');

function showFacts(table) {
  const facts = {
    State: badge(table.state),
    ...(table.worker && { Worker: table.worker }),
    Rows: number(table.rows_written),
    Lag: time(table.lag_ms),
    Backlog: size(table.backlog_bytes),
    'Dead letters': number(table.dead_letters),
  };
  show(byId('facts'), ...Object.entries(facts).map(([name, value]) => element('div', {}, element('dt', {}, name), element('dd', {}, value))));
}

function showLetters(letters, all) {
  show(byId('letters'), ...(all === 0 ? [none()] : [
    grid(['When', 'Operation', 'Why'], letters.map((letter) => [moment(letter.time), letter.operation, letter.message])),
    element('p', { class: 'faint' }, `The oldest ${number(letters.length)} of ${number(all)}. The command bulkhead dead-letters lists them with their rows, and replays them.`),
  ]));
}
