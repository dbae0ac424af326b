// draw-races.js: what a seed adds to the page: why threads switch, and the list and the marks of data races.
'use strict';

/**
 * What goes before a step's sentence: a switch of threads, and a side of a race.
 * @param {State} state
 */
function makePreface(state) {
  const words = switchWords(state),
    [race] = racesAt(state);
  const side = race?.earlier.step === state.step ? race.earlier : race?.later;
  return [
    words && make('span.switch', `${words} `),
    race && make('span.racing', `A data race: ${sideText(state.recording, side)}. `),
  ];
}

/**
 * Each side is a button that goes to its step.
 * @param {View} view
 */
function drawRaces({state}) {
  const {recording} = state;
  const makeSide = (/** @type {RaceSide} */ side) =>
    side.step === undefined
      ? `${sideText(recording, side)}, which was not recorded`
      : withData(make(`button.link${when(side.step === state.step, 'here')}`, sideText(recording, side)), {
          step: side.step,
        });
  const makeRace = (/** @type {Race} */ {variable, earlier, later}) =>
    make(
      'p',
      make('b', '◆ Data race'),
      ` on ${variable}: nothing orders `,
      makeSide(earlier),
      ' and ',
      makeSide(later),
    );
  const box = fill(byId('races'), recording.races.map(makeRace));
  box.hidden = !recording.races.length;
  reveal(box, box.querySelector('.here'), state.step);
}

/**
 * Marks both sides of each race in the listings.
 * @param {View} view
 */
function markRaces({state: {recording}}) {
  const sides = recording.races
    .flatMap(race => [race.earlier, race.later])
    .map(({method, bci}) => ({method: recording.methods[method], bci}));
  const lines = sides
    .filter(({method}) => method?.source === listed?.source)
    .map(({method, bci}) => `[data-line="${method?.at.get(bci)?.line}"]`);
  const bytecodes = sides.filter(({method}) => method === listed).map(({bci}) => `[data-bci="${bci}"]`);
  markRows(byId('source'), 'racing', lines.join() || 'none');
  markRows(byId('code'), 'racing', bytecodes.join() || 'none');
}
