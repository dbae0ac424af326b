// recording.js: reads the facts of a recording, whose format follow/recording.h describes, and finds where its
// steps are. The steps themselves are left to state.js, so a long run opens as fast as a short one.
'use strict';

/**
 * A value is its type's letter and a number: "I7", "L3" for object 3, "L0" for null. "_" is the second half
 * of a long or a double, and "" is a slot that holds nothing usable.
 *
 * A field has a `strength` if it is a Reference's referent. A `link` is declared to hold its class's own kind,
 * and `links` to hold an array or a collection of those.
 * @typedef {{name: string, type: string, strength?: string, link?: boolean, links?: boolean}} Field
 * @typedef {{index: number, symbolic: boolean, text: string, step?: number, to?: string, object?: number}} Entry
 * @typedef {{id: number, own: boolean, name: string, fullName: string, element?: string, fields: Field[],
 *   super: string, statics: Field[], pool: Entry[], states: {step: number, state: string}[]}} JavaClass
 *
 * The `cases` of a switch are the keys that do not lead to its default, which is its `target`.
 * @typedef {{bci: number, next: number, line: number, op: string, index: number, pops: number, pushes: number,
 *   text: string, target?: number, cases?: number[]}} Bytecode
 * @typedef {{from: number, to: number, target: number, type: string}} Handler
 *
 * A `bridge` is a method of the compiler's, which only calls its namesake with other types.
 * @typedef {{id: number, owner: JavaClass, native: boolean, hidden: boolean, static: boolean, locals: number,
 *   bridge: boolean, stack: number, name: string, descriptor: string, source: number, edited: boolean, file: string,
 *   code: Bytecode[], at: Map<number, Bytecode>, handlers: Handler[],
 *   names: {from: number, to: number, slot: number, name: string, type: string}[]}} Method
 *
 * What a search of the real heap found to hold an object. The strength "none" means that it is garbage.
 * @typedef {{strength?: string, path?: string}} Holder
 * @typedef {Holder & {step: number}} Finding
 * @typedef {Holder & {object: number, class: number, from: number, to: number, age: number}} Fate
 * @typedef {{step: number, full: boolean, failed: boolean, cause: string, threshold: number, before: number[],
 *   after: number[], capacity: number[], survivorRoom: number, fates: Fate[], died: number,
 *   survived: number}} Collection
 * @typedef {{first: number, end: number, start: number}} Segment
 *
 * A turn is a run of steps by one thread, from `step` until the next turn.
 * @typedef {{step: number, thread: number}} Turn
 *
 * A side's `id` is Thread.getId's, and its `step` is set by races.js. `index` is that of an element, or -1.
 * @typedef {{id: number, name: string, writes: boolean, method: number, bci: number, step?: number}} RaceSide
 * @typedef {{step: number, object: number, index: number, variable: string, earlier: RaceSide, later: RaceSide}} Race
 */

const PLACES = ['Eden', 'survivor 0', 'survivor 1', 'the old generation'];
const OLD = 3,
  GONE = 4;

class Recording {
  /** @param {string} text */
  constructor(text) {
    this.text = text.slice(0, text.lastIndexOf('\n') + 1); // A killed process may have left half a line.
    this.program = '';
    this.seed = '';
    /** @type {Race[]} */ this.races = [];
    /** @type {{cause: string, status: number} | undefined} */ this.end = undefined;
    /** @type {{thread: string, exception: string} | undefined} */ this.uncaught = undefined; // The last one.
    /** @type {JavaClass[]} */ this.classes = [];
    /** @type {JavaClass[]} */ this.methodArea = [];
    /** @type {Method[]} */ this.methods = [];
    /** @type {string[][]} */ this.sources = [];
    /** @type {Collection[]} */ this.collections = [];
    /** @type {Map<number, Finding[]>} */ this.findings = new Map();
    /** @type {{step: number, used: number[]}[]} */ this.samples = [];
    /** @type {{step: number, text: string}[]} */ this.output = [];
    /** @type {Segment[]} */ this.segments = [];
    /** @type {Turn[]} */ this.turns = [];
    /** @type {Map<number, string>} */ this.threadNames = new Map();
    this.scan();
    /** Whether any thread holds a monitor, is blocked or parks, or any synchronizer is on the page. */
    this.hasLocks =
      /\tl:\d+:([BPT]|\w?:\d+:\d)/.test(this.text) ||
      this.classes.some(cls => cls.fields.some(field => field.name === 'exclusiveOwnerThread'));
    this.last = Math.max(this.segments.at(-1)?.end ?? 0, (this.collections.at(-1)?.step ?? -1) + 1) - 1;
  }

  scan() {
    const text = this.text,
      threadItem = /\t([tm]):(\d+)(?::(?:\d+:)*("[^"]*"))?/g;
    let item = threadItem.exec(text);
    for (let at = text.indexOf('{'), end; at >= 0 && (end = text.indexOf('\n', at)) >= 0; at = end + 1) {
      if (text[at] === '{') {
        this.addFact(JSON.parse(text.slice(at, end)));
        continue;
      }
      if (text[at] === '#') {
        const first = parseInt(text.slice(at + 1, at + 20));
        this.segments.push({first, end: first, start: at});
      }
      const segment = this.segments[this.segments.length - 1];
      let thread = 0;
      for (; item && item.index < end; item = threadItem.exec(text)) {
        if (item[1] === 't') thread = +item[2];
        if (item[3]) this.threadNames.set(+item[2], JSON.parse(item[3]));
      }
      if (thread && thread !== this.turns.at(-1)?.thread) this.turns.push({step: segment.end, thread});
      if (text[at] !== '#') segment.end++;
    }
    this.segments = this.segments.filter(segment => segment.end > segment.first);
  }

  /** @param {any} fact */
  addFact(fact) {
    const cls = this.classes[fact.class];
    switch (fact.kind) {
      case 'run':
        this.program = fact.program;
        this.seed = fact.seed;
        break;
      case 'end':
        this.end = fact;
        break;
      case 'uncaught':
        this.uncaught = fact;
        break;
      case 'class':
        this.classes[fact.id] = {super: '', statics: [], pool: [], states: [], ...fact};
        break;
      case 'area':
        this.methodArea.push(Object.assign(cls, fact));
        break;
      case 'state':
        cls.states.push(fact);
        break;
      case 'resolved': {
        const entry = cls.pool.find(each => each.index === fact.index);
        if (entry && entry.step === undefined) Object.assign(entry, fact);
        break;
      }
      case 'method': {
        /** @type {Method} */
        const method = {owner: cls, source: 0, file: '', code: [], handlers: [], names: [], ...fact};
        method.at = new Map(method.code.map(bytecode => [bytecode.bci, bytecode]));
        this.methods[fact.id] = method;
        break;
      }
      case 'source':
        this.sources[fact.id] = fact.text
          .replace(/^\ufeff/, '')
          .trimEnd()
          .split(/\r\n?|\n/);
        break;
      case 'collection':
        this.collections.push(fact);
        break;
      case 'survey':
        for (const object of fact.garbage) this.addFinding(object, {step: fact.step, strength: 'none'});
        for (const held of fact.held) this.addFinding(held.object, {step: fact.step, ...held});
        break;
      case 'race':
        this.races.push(fact);
        break;
      case 'sample':
        this.samples.push(fact);
        break;
      case 'output':
        this.output.push(fact);
        break;
    }
  }

  /** @param {number} object @param {Finding} finding */
  addFinding(object, finding) {
    if (!this.findings.get(object)?.push(finding)) this.findings.set(object, [finding]);
  }

  /** @param {number} step */
  segmentOf(step) {
    return this.segments.find(segment => step >= segment.first && step < segment.end);
  }

  /** The runs of steps that were not kept, each as its first and its last. */
  gaps() {
    const starts = [...this.segments.slice(1).map(segment => segment.first), this.last + 1];
    return this.segments.map((segment, i) => [segment.end, starts[i] - 1]).filter(([from, to]) => from <= to);
  }

  /**
   * What the program has printed up to a step. The last step has all of it.
   * @param {number} step
   */
  outputAt(step) {
    return this.output
      .filter(each => step >= this.last || each.step <= step)
      .map(each => each.text)
      .join('');
  }
}
