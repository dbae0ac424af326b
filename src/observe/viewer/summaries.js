// summaries.js: the library's objects that are not collections, but are worth more than a closed box.
'use strict';

/**
 * Its `mag` has the digits in base 2³², from the highest.
 * @param {Insides} it
 */
function bigInteger(it) {
  const digits = it.field('mag');
  if (!digits.object || digits.object.length > RECORDED_ELEMENTS) return undefined;
  const magnitude = digits
    .elements()
    .reduce((sum, digit) => (sum << 32n) + BigInt(+digit.slice(1) >>> 0), 0n);
  return BigInt(it.number('signum')) * magnitude;
}

/**
 * Its digits are in `intCompact`, unless that is Long.MIN_VALUE.
 * @param {Insides} it
 */
function bigDecimalText(it) {
  const compact = BigInt(it.value('intCompact').slice(1)),
    scale = it.number('scale');
  const unscaled = compact === -(2n ** 63n) ? bigInteger(it.field('intVal')) : compact;
  if (unscaled === undefined) return undefined;
  if (!scale) return String(unscaled);
  if (scale < 0 || scale > 100) return `${unscaled}E${-scale}`;
  const digits = String(unscaled < 0 ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

/**
 * Values that are written where they are referred to.
 * @type {Readers<string>}
 */
const SPELLINGS = [
  [/^java.math.BigInteger$/, it => bigInteger(it)?.toString()],
  [/^java.math.BigDecimal$/, bigDecimalText],
  [
    /^java.time.LocalDate$/,
    it => ['year', 'month', 'day'].map(name => String(it.number(name)).padStart(2, '0')).join('-'),
  ],
];

/** @param {string} name What the state of its synchronizer counts. */
function counterOf(name) {
  return (/** @type {Insides} */ it) =>
    it.field('sync').object && [{name, value: it.field('sync').value('state')}];
}

/**
 * Objects that are drawn with a few values in place of their fields.
 * @type {Readers<Part[]>}
 */
const SUMMARIES = [
  [
    /^(\w*Map|Hashtable)\$(\w*Entry|(Tree)?Node)$|^KeyValueHolder$/,
    it => ['key', 'value'].map(name => ({name, value: it.value(name)})),
  ],
  [/^concurrent.Semaphore$/, counterOf('permits')],
  [/^concurrent.CountDownLatch$/, counterOf('count')],
];
