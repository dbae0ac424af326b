// draw-timeline.js: the whole run from left to right: the heap in use, and which thread took each step.
'use strict';

const MOST_LANES = 6;

/**
 * Where a step is, from 0 to 1000.
 * @param {Recording} recording @param {number} step
 */
function timelineX(recording, step) {
  return Math.min(1000, Math.round((10000 * step) / Math.max(1, recording.last)) / 10);
}

/**
 * The heap in use, stacked from the old generation up, with a tick at each collection.
 * @param {Recording} recording
 */
function drawChart(recording) {
  const points = [
    ...recording.samples,
    ...recording.collections.flatMap(each => [
      {step: each.step - 0.5, used: each.before},
      {step: each.step, used: each.after},
    ]),
  ].sort((a, b) => a.step - b.step);
  const sum = (/** @type {number[]} */ used, /** @type {number} */ first) =>
    used.slice(first).reduce((a, b) => a + b, 0);
  const most = points.reduce((high, point) => Math.max(high, sum(point.used, 0)), 1 << 20) * 1.3;
  const x = (/** @type {number} */ step) => Math.round(timelineX(recording, step));
  const layers = ['eden', 'survivor', 'old'].map((name, first) =>
    makeShape('path', {
      class: name,
      d: `M0 100${points.map(point => `H${x(point.step)}V${(100 - (100 * sum(point.used, first)) / most).toFixed(1)}`).join('')}H1000V100Z`,
    }),
  );
  const gaps = recording
    .gaps()
    .map(([from, to]) => makeShape('rect', {class: 'gap', x: x(from), width: x(to) - x(from), height: 100}));
  const ticks = [...new Set(recording.collections.map(each => `M${x(each.step)} 0v${each.full ? 40 : 20}`))];
  byId('chart').replaceChildren(...layers, ...gaps, makeShape('path', {class: 'ticks', d: ticks.join('')}));
}

/**
 * A lane for each thread, with a bar for each of its turns and a mark for each side of a race.
 * The last lane takes any threads that are left over.
 * @param {Recording} recording
 */
function drawLanes(recording) {
  const {turns, threadNames} = recording,
    threads = [...new Set(turns.map(turn => turn.thread))];
  const lanes = new Map(threads.map((id, i) => [id, Math.min(i, MOST_LANES - 1)]));
  const names = threads.slice(0, MOST_LANES).map(id => threadNames.get(id) ?? '');
  if (threads.length > MOST_LANES)
    names[MOST_LANES - 1] = `${countText(threads.length - MOST_LANES + 1)} others`;
  const gaps = recording.gaps(),
    bars = names.map(() => new Set());
  turns.forEach(({step, thread}, i) => {
    const until = turns[i + 1]?.step ?? recording.last + 1;
    const kept = [
      step,
      ...gaps.filter(([from]) => from > step && from < until).flatMap(([from, to]) => [from, to + 1]),
      until,
    ];
    for (let k = 0; k < kept.length; k += 2) {
      const x = timelineX(recording, kept[k] - 0.5);
      if (kept[k] < kept[k + 1])
        bars[lanes.get(thread) ?? 0].add(
          `M${x} 5H${Math.max(x + 1, timelineX(recording, kept[k + 1] - 0.5))}`,
        );
    }
  });
  const makeLane = (/** @type {string} */ name, /** @type {number} */ i) => {
    const picture = makeShape('svg', {viewBox: '0 0 1000 10', preserveAspectRatio: 'none'});
    picture.append(makeShape('path', {d: [...bars[i]].join('')}));
    const marks = locatedSides(recording)
      .filter(({step}) => lanes.get(turns.filter(turn => turn.step <= step).at(-1)?.thread ?? 0) === i)
      .map(({step}) => {
        const mark = make('i.race-mark');
        mark.style.left = `${timelineX(recording, step) / 10}%`;
        return mark;
      });
    return make('div.lane', make('span.name', make('bdi', name)), picture, ...marks);
  };
  document.body.classList.toggle('threaded', threads.length > 1);
  fill(byId('lanes'), threads.length > 1 ? names.map(makeLane) : []);
}
