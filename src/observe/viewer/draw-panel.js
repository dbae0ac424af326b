// draw-panel.js: the panel about a collection, or about the object that has been chosen.
'use strict';

const MOST_HOPS = 8,
  MOST_HAPPENINGS = 200;

/** The last history that was worked out, since that may replay the whole run. */
let knownHistory = {id: 0, most: 0, name: '', happenings: /** @type {Happening[]} */ ([]), isCut: false};

/** @param {Recording} recording @param {Collection} collection @param {Fate} fate */
function makeFate(recording, collection, fate) {
  const {verb, why} = fateWords(collection, fate);
  const holder =
    fate.strength === 'none'
      ? 'It is garbage, but this collection could not tell.'
      : fate.strength && `It is ${holderText(fate)}`;
  return make(
    `li.${verb}`,
    makeObjectLink(fate.object, `${recording.classes[fate.class].name}@${fate.object}`),
    ' ',
    make('b.verb', verb),
    ` ${why}.`,
    holder && make('small.why', holder),
  );
}

/** @param {Recording} recording @param {Collection} collection */
function collectionPanel(recording, collection) {
  const unlisted = collection.died + collection.survived - collection.fates.length;
  const rank = (/** @type {Fate} */ fate) => (fate.to === GONE ? 1 : fate.from === OLD ? 2 : 0);
  const fates = [...collection.fates].sort((a, b) => rank(a) - rank(b));
  const sizes = ['Eden', 'survivors', 'old'].map(
    (name, i) => `${name} ${sizeText(collection.before[i])} → ${sizeText(collection.after[i])}`,
  );
  return [
    make(
      'h2',
      `${collection.full ? 'Full' : 'Minor'} collection `,
      make(
        'small',
        `${recording.collections.indexOf(collection) + 1} of ${countText(recording.collections.length)} · ${sizes.join(' · ')}`,
      ),
    ),
    make('ul', ...fates.map(fate => makeFate(recording, collection, fate))),
    make(
      'p.aside',
      `Of the objects that the recording has seen, it found ${countText(collection.died)} dead and ${countText(collection.survived)} alive.`,
      unlisted > 0 && ` ${countText(unlisted)} of them are not listed.`,
    ),
  ];
}

/** @param {View} view */
function makePath({state, paths, selected}) {
  const hops = pathTo(paths, selected);
  if (!hops.length) return make('p', strayWords(state, selected));
  const hopParts = (/** @type {typeof hops[0]} */ hop) => [
    hop.how,
    ' → ',
    makeObjectLink(hop.id, valueText(state, `L${hop.id}`)),
    ' ',
  ];
  const skipped = Math.max(0, hops.length - MOST_HOPS);
  return make(
    'p.path',
    ...hopParts(hops[0]),
    skipped > 0 && `(${countText(skipped)} more) `,
    ...hops.slice(1 + skipped).flatMap(hopParts),
  );
}

/** @param {View} view @param {JavaObject | undefined} object */
function makeHistory({state, selected, opened}, object) {
  let most = MOST_HAPPENINGS;
  while (opened.has(`history ${selected} ${most}`)) most *= 10;
  if (knownHistory.id !== selected || knownHistory.most !== most)
    knownHistory = {id: selected, most, name: '', ...historyOf(state.recording, selected, most)};
  if (object) knownHistory.name = object.cls.fullName;
  const makeHappening = (/** @type {Happening} */ {step, text}) =>
    make(
      `li${when(step > state.step, 'future')}`,
      withData(make('button.link', `step ${countText(step)}`), {step}),
      ` ${text}`,
    );
  return make(
    'ul.history',
    ...knownHistory.happenings.map(makeHappening),
    knownHistory.isCut &&
      make(
        'li',
        `Those are the first ${countText(most)}. `,
        makeOpener(`history ${selected} ${most}`, 'Show more'),
      ),
  );
}

/** @param {View} view */
function objectPanel(view) {
  const {state, selected} = view,
    object = state.objects.get(selected);
  const history = makeHistory(view, object ?? state.change.died.find(each => each.id === selected));
  const facts = object
    ? `${sizeText(object.size)} · in ${PLACES[object.place]} · age ${object.age}`
    : 'not on the page at this step';
  return [
    make(
      'h2',
      `${knownHistory.name}@${selected} `,
      make('small', facts),
      withData(make('button.link.close', 'Close'), {refers: 0}),
    ),
    (object?.text?.length ?? 0) > 24 && make('p', quotedText(object?.text ?? '', Infinity)),
    object && make('h3', 'What keeps it alive'),
    object && makePath(view),
    make('h3', 'History'),
    history,
  ];
}

/**
 * The panel takes the place of the method area.
 * @param {View} view
 */
function drawPanel(view) {
  const {recording, change} = view.state;
  const parts = view.selected
    ? objectPanel(view)
    : change.collection
      ? collectionPanel(recording, change.collection)
      : [];
  const panel = fill(byId('panel'), parts);
  panel.hidden = !parts.length;
  byId('method-area').hidden = !panel.hidden;
  reveal(panel, panel.firstElementChild, view.selected || `collection ${change.collection?.step}`);
}
