// history.js: all that has happened to an object, and will.
'use strict';

/** @typedef {{step: number, text: string}} Happening */

/**
 * What a step did to an object, unless a collection's list says so.
 * @param {State} state @param {number} id
 */
function happeningWords(state, id) {
  const {changed, anchor, died, collection} = state.change,
    object = state.objects.get(id);
  if (died.some(each => each.id === id) && !collection?.fates.some(fate => fate.object === id)) return 'died';
  if (!object) return '';
  // A store may be the library's or another thread's, so it is only known where the watched thread was.
  const where = anchor && state.threads.size === 1 ? ` in ${anchor.method.name}` : '';
  if (object.first === state.step) {
    const top = state.thread?.frames.at(-1);
    const isNew = bytecodeOf(anchor)?.op.includes('new') && referent(top?.slots.at(-1)) === id;
    return `${isNew ? 'allocated' : 'first seen'}${where}, in ${PLACES[object.place]}`;
  }
  if (changed.has(`o${id}`) || !changed.has(`v${id}`)) return '';
  const stores = membersOf(object)
    .filter(member => changed.has(`v${id}.${member.index}`))
    .map(member => `${member.name} = ${briefText(member.value)}`);
  if (stores.length > 3) stores.splice(3, Infinity, `${stores.length - 3} more`);
  return (
    (listText(stores) || (object.interned ? 'interned' : `became ${quotedText(object.text ?? '', 30)}`)) +
    where
  );
}

/**
 * The first `most` happenings, with a note wherever the recording loses sight of the object.
 * @param {Recording} recording @param {number} id @param {number} most
 * @returns {{happenings: Happening[], isCut: boolean}}
 */
function historyOf(recording, id, most) {
  /** @type {Happening[]} */
  const happenings = [];
  const {text, segments} = recording,
    mention = new RegExp(`\\t[ovqax]:${id}\\b`);
  const death = recording.collections.find(each =>
    each.fates.some(fate => fate.object === id && fate.to === GONE),
  );
  const gaps = recording.gaps();
  let isFollowed = false;
  for (let i = 0; i < segments.length && happenings.length <= most; i++) {
    const segment = segments[i],
      firstLine = text.indexOf('\n', segment.start),
      steps = text.slice(firstLine, segments[i + 1]?.start);
    const isInKeyframe = text.slice(segment.start, firstLine).includes(`\to:${id}:`);
    if (isFollowed && !isInKeyframe && !(death && death.step < segment.first))
      happenings.push({
        step: segment.first,
        text: 'The recording stops following it: it keeps only so many objects.',
      });
    isFollowed = (isInKeyframe || steps.includes(`\to:${id}:`)) && !new RegExp(`\\tx:${id}\\b`).test(steps);
    if (mention.test(steps)) {
      replay(recording, segment, state => {
        const words = happeningWords(state, id);
        if (words) happenings.push({step: state.step, text: words});
        return happenings.length > most;
      });
    }
    const gap = isFollowed && gaps.find(([from]) => from === segment.end);
    if (gap)
      happenings.push({
        step: gap[0] - 1,
        text: `Its stores from here to step ${countText(gap[1])} were not kept.`,
      });
  }
  for (const collection of recording.collections) {
    const fate = collection.fates.find(each => each.object === id);
    if (fate)
      happenings.push({step: collection.step, text: Object.values(fateWords(collection, fate)).join(' ')});
  }
  const lost = recording.findings.get(id)?.find(finding => finding.strength === 'none');
  if (lost) happenings.push({step: lost.step, text: 'found to be garbage'});
  return {
    happenings: happenings.sort((a, b) => a.step - b.step).slice(0, most),
    isCut: happenings.length > most,
  };
}
