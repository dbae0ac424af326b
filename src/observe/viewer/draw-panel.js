// draw-panel.js: the panel about a collection, or about the object that has been chosen.
'use strict';

const MOST_HOPS = 8;

/** @type {{id: number, name: string, events: {step: number, text: string}[]}} */
let knownHistory = {id: 0, name: '', events: []};

/** @param {Recording} recording @param {Collection} collection @param {Fate} fate */
function makeFate(recording, collection, fate) {
  const {verb, why} = fateWords(collection, fate);
  const holder =
    fate.path === ''
      ? 'No root leads to it, but an old or a finalizable object does.'
      : fate.path && `Kept by ${fate.path}`;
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
    unlisted > 0 &&
      make(
        'p.aside',
        `And ${countText(unlisted)} more. In all ${countText(collection.died)} died and ${countText(collection.survived)} survived.`,
      ),
    !fates.length && make('p.aside', 'It met none of the objects that the program has used.'),
  ];
}

/** @param {View} view */
function makePath({state, paths, selected}) {
  const hops = pathTo(paths, selected);
  if (!hops.length) {
    const last = state.recording.collections.filter(each => each.step <= state.step).at(-1);
    const path = last?.fates.find(fate => fate.object === selected)?.path;
    return make(
      'p',
      'No frame, static field or constant of the program leads to it. Unless the library holds it, it is garbage, and waits for a collection of its space.',
      path && make('small.why', `At the last collection it was kept by ${path}`),
    );
  }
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

/** @param {View} view */
function objectPanel(view) {
  const {state, selected} = view,
    object = state.objects.get(selected) ?? state.change.died.find(each => each.id === selected);
  if (knownHistory.id !== selected)
    knownHistory = {id: selected, name: '', events: historyOf(state.recording, selected, object?.first ?? 0)};
  if (object) knownHistory.name = object.cls.fullName;
  const isThere = object && state.objects.has(selected),
    members = isThere ? membersOf(object) : [];
  return [
    make(
      'h2',
      `${knownHistory.name}@${selected} `,
      make(
        'small',
        isThere
          ? `${sizeText(object.size)} · in ${PLACES[object.place]} · age ${object.age}`
          : 'not on the page at this step',
      ),
      withData(make('button.link.close', 'Close'), {refers: 0}),
    ),
    isThere && make('h3', 'What keeps it alive'),
    isThere && makePath(view),
    make('h3', 'History'),
    make(
      'ul',
      ...knownHistory.events.map(event =>
        make(
          `li${when(event.step > state.step, 'future')}`,
          withData(make('button.link', `step ${countText(event.step)}`), {step: event.step}),
          ` ${event.text}`,
        ),
      ),
    ),
    isThere && (object.text?.length ?? 0) > 24 && make('p', quotedText(object.text ?? '', Infinity)),
    members.length > MOST_FIELDS && make('h3', 'Contents'),
    members.length > MOST_FIELDS &&
      make(
        'div.members',
        ...members.map(member =>
          make('span.member', make('span.name', member.name), makeCell(state, member.value, false)),
        ),
      ),
  ];
}

/**
 * The panel takes the place of the method area.
 * @param {View} view
 */
function drawPanel(view) {
  const {
    recording,
    change: {collection},
  } = view.state;
  const parts = view.selected ? objectPanel(view) : collection ? collectionPanel(recording, collection) : [];
  const panel = fill(byId('panel'), parts);
  panel.hidden = !parts.length;
  byId('method-area').hidden = !panel.hidden;
}
