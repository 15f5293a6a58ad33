/** How fast it goes, and where the time goes. */
import { element, grid, show } from './dom.js';
import { number, percent, size, time } from './words.js';

const DOING = { read: 'Reading', transform: 'Transforming', write: 'Writing' };

/** @param {Element} parent @param {{time: string}[]} moments @param {string} field @param {(value: number) => string} spell */
export function showChart(parent, moments, field, spell) {
  if (moments.length < 2) {
    show(parent, element('p', { class: 'faint' }, 'Not measured yet.'));
    return;
  }
  const start = Date.parse(moments[0].time);
  const span = Math.max(1, Date.parse(moments.at(-1).time) - start);
  const peak = Math.max(...moments.map((moment) => moment[field]));
  const points = moments.map((moment) => `${(100 * (Date.parse(moment.time) - start)) / span},${98 - (96 * moment[field]) / (peak || 1)}`);
  show(parent,
    element('p', { class: 'figure' }, spell(moments.at(-1)[field])),
    element('svg', { class: 'chart', viewBox: '0 0 100 100', preserveAspectRatio: 'none', 'aria-hidden': 'true' }, element('polyline', { points: points.join(' ') })),
    element('p', { class: 'faint' }, `At most ${spell(peak)} in the last ${time(span)}`));
}

/** @param {Element} parent @param {{bottleneck: ?string, stages: object[], queues: object}} activity */
export function showActivity(parent, { bottleneck, stages, queues }) {
  const waiting = [`${size(queues.memory_bytes)} in memory`, `${size(queues.backlog_bytes)} on disk`];
  if ('waiting_units' in queues) {
    waiting.push(`${number(queues.waiting_units)} for a worker`);
  }
  show(parent,
    element('p', {}, element('b', {}, bottleneck ? `${DOING[bottleneck]} is the bottleneck.` : 'No bottleneck: there is time to spare.')),
    grid(['Stage', 'Busy', 'Held back', 'Idle'], stages.map((stage) => [DOING[stage.stage], ...[stage.busy, stage.back_pressured, stage.idle].map(percent)]), 1),
    element('p', { class: 'faint' }, `Waiting: ${waiting.join(', ')}`));
}
