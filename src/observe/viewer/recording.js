// recording.js: reads the recording, whose format follow/recording.h describes.
//
// The state at a step is a keyframe with the steps since then applied to it. Nothing here knows what a
// bytecode does. Only facts are parsed when the page opens, so a long run opens as fast as a short one.
'use strict';

/**
 * A value is its type's letter and a number: "I7", "L3" for object 3, "L0" for null. "_" is the second half
 * of a long or a double, and "" is a slot that holds nothing usable.
 * @typedef {{name: string, type: string, weak?: boolean}} Field
 * @typedef {{index: number, symbolic: boolean, text: string, step?: number, to?: string, object?: number}} Entry
 * @typedef {{id: number, own: boolean, name: string, fullName: string, element?: string, fields: Field[],
 *   super: string, statics: Field[], pool: Entry[], states: {step: number, state: string}[]}} JavaClass
 * @typedef {{bci: number, line: number, op: string, index: number, pops: number, pushes: number,
 *   text: string}} Bytecode
 * @typedef {{from: number, to: number, target: number, type: string}} Handler
 * @typedef {{id: number, owner: JavaClass, native: boolean, hidden: boolean, locals: number, stack: number,
 *   name: string, descriptor: string, source: number, file: string, code: Bytecode[],
 *   at: Map<number, Bytecode>, handlers: Handler[],
 *   names: {from: number, to: number, slot: number, name: string}[]}} Method
 * @typedef {{method: Method, shown: boolean, bytes: number, bci: number, unwinding: boolean, slots: string[]}} Frame
 * @typedef {{id: number, name: string, capacity: number, frames: Frame[], native: Method | undefined, stop: string,
 *   exception: number}} JavaThread
 * @typedef {{id: number, cls: JavaClass, size: number, length: number, first: number, place: number,
 *   offset: number, age: number, values: string[], text?: string, interned?: boolean,
 *   direct?: number}} JavaObject
 * @typedef {{object: number, class: number, from: number, to: number, age: number, path?: string}} Fate
 * @typedef {{step: number, full: boolean, cause: string, threshold: number, before: number[],
 *   after: number[], fates: Fate[], died: number, survived: number}} Collection
 * @typedef {{first: number, end: number, start: number}} Segment
 *
 * What the last step did. `before` is a copy of its thread's top frame as it was. `changed` names places:
 * "s2" is a slot of the top frame, "o7" a new object, "v7" and "v7.0" its fields, and "g1.0" a static field.
 * @typedef {{thread?: JavaThread, before?: Frame, depthBefore: number, popped: Frame[],
 *   pushed: Frame[], handler: number, notes: string[], changed: Set<string>, died: JavaObject[],
 *   collection?: Collection}} Change
 */

const PLACES = ['Eden', 'survivor 0', 'survivor 1', 'the old generation'];
const OLD = 3,
  GONE = 4;
// How many of an array's elements follow/record_objects.c records.
const RECORDED_NUMBERS = 64,
  RECORDED_REFERENCES = 256;

/** The facts, and where the segments are. */
class Recording {
  /** @param {string} text */
  constructor(text) {
    this.text = text.slice(0, text.lastIndexOf('\n') + 1); // A killed process may have left half a line.
    this.program = '';
    this.isComplete = false;
    /** @type {JavaClass[]} */ this.classes = [];
    /** @type {JavaClass[]} */ this.methodArea = [];
    /** @type {Method[]} */ this.methods = [];
    /** @type {string[][]} */ this.sources = [];
    /** @type {Collection[]} */ this.collections = [];
    /** @type {{step: number, used: number[]}[]} */ this.samples = [];
    /** @type {{step: number, text: string}[]} */ this.output = [];
    /** @type {Segment[]} */ this.segments = [];
    this.scan();
    this.last = Math.max(this.segments.at(-1)?.end ?? 0, (this.collections.at(-1)?.step ?? -1) + 1) - 1;
  }

  scan() {
    const text = this.text;
    for (let at = text.indexOf('{'), end; at >= 0 && (end = text.indexOf('\n', at)) >= 0; at = end + 1) {
      if (text[at] === '{') {
        this.addFact(JSON.parse(text.slice(at, end)));
      } else if (text[at] === '#') {
        const first = parseInt(text.slice(at + 1, at + 20));
        this.segments.push({first, end: first, start: at});
      } else {
        this.segments[this.segments.length - 1].end++;
      }
    }
    this.segments = this.segments.filter(segment => segment.end > segment.first);
  }

  /** @param {any} fact */
  addFact(fact) {
    const cls = this.classes[fact.class];
    switch (fact.kind) {
      case 'run':
        this.program = fact.program;
        break;
      case 'end':
        this.isComplete = true;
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
        this.sources[fact.id] = fact.text.trimEnd().split(/\r?\n/);
        break;
      case 'collection':
        this.collections.push(fact);
        break;
      case 'sample':
        this.samples.push(fact);
        break;
      case 'output':
        this.output.push(fact);
        break;
    }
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
}

/** @param {Change['thread']} thread @returns {Change} */
function noChange(thread) {
  const top = thread?.frames.at(-1);
  return {
    thread,
    before: top && {...top, slots: [...top.slots]},
    depthBefore: thread?.frames.length ?? 0,
    popped: [],
    pushed: [],
    handler: -1,
    notes: [],
    changed: new Set(),
    died: [],
  };
}

/** The runtime data areas after a step. */
class State {
  /**
   * Starts just before a segment. Without one it stays empty, for a collection in a gap.
   * @param {Recording} recording @param {Segment} [segment]
   */
  constructor(recording, segment) {
    this.recording = recording;
    this.segment = segment;
    this.step = (segment?.first ?? 0) - 1;
    this.cursor = segment?.start ?? 0;
    /** @type {Map<number, JavaThread>} */ this.threads = new Map();
    /** @type {Map<number, JavaObject>} */ this.objects = new Map();
    /** @type {Map<number, string[]>} */ this.statics = new Map();
    /** @type {JavaThread | undefined} */ this.thread = undefined;
    this.used = [0, 0, 0, 0, 0]; // Eden, the survivor space, the old generation, metaspace, direct memory
    this.capacity = [0, 0, 0, 0, 0]; // The first three again, the survivor space in use, direct memory
    this.change = noChange(undefined);
    if (segment) this.applyLine();
  }

  /**
   * The state after a step, reusing `known` if that is on the way.
   * @param {Recording} recording @param {number} step @param {State} [known]
   */
  static at(recording, step, known) {
    const segment = recording.segmentOf(step);
    const state =
      segment && known?.segment === segment && known.step <= step ? known : new State(recording, segment);
    while (segment && state.step < step) state.advance();
    if (!segment) {
      state.step = step;
      state.change.collection = recording.collections.find(collection => collection.step === step);
      state.used = [...(state.change.collection?.after ?? [0, 0, 0]), 0, 0];
    }
    return state;
  }

  advance() {
    this.change = noChange(this.thread);
    this.step++;
    this.applyLine();
  }

  applyLine() {
    const text = this.recording.text;
    while (text[this.cursor] === '{') this.cursor = text.indexOf('\n', this.cursor) + 1;
    const end = text.indexOf('\n', this.cursor);
    const items = text.slice(this.cursor, end).split('\t');
    this.cursor = end + 1;
    /** @type {Frame | undefined} */ let frame;
    let stop = 'B';
    for (let i = 1; i < items.length; i++) {
      const item = items[i],
        quote = item.indexOf('"');
      const parts = (quote < 0 ? item : item.slice(0, quote)).split(':');
      const quoted = quote < 0 ? undefined : JSON.parse(item.slice(quote));
      if (parts[0] === 'k') stop = parts[1];
      if ('t+-fpdsuwkcn'.includes(parts[0])) frame = this.applyToThreads(parts, quoted, frame);
      else this.applyToHeap(parts, quoted);
    }
    if (this.thread && stop !== 'C' && items[0] === '') this.thread.stop = stop;
    if (this.thread && !this.thread.frames.length) this.threads.delete(this.thread.id);
  }

  /**
   * Returns the frame that the next items are about, if that is not simply the top one.
   * @param {string[]} parts @param {string | undefined} quoted @param {Frame | undefined} chosen
   */
  applyToThreads(parts, quoted, chosen) {
    const first = +parts[1],
      change = this.change;
    if (parts[0] === 't') {
      if (quoted !== undefined)
        this.threads.set(first, {
          id: first,
          name: quoted,
          capacity: +parts[2],
          frames: [],
          native: undefined,
          stop: '',
          exception: 0,
        });
      this.change = noChange((this.thread = this.threads.get(first)));
      return undefined;
    }
    const thread = /** @type {JavaThread} */ (this.thread);
    const frame = /** @type {Frame} */ (chosen ?? thread?.frames.at(-1));
    switch (parts[0]) {
      case '+': {
        const method = this.recording.methods[first];
        const pushed = {
          method,
          shown: parts[2] === '1',
          bytes: +parts[3],
          bci: 0,
          unwinding: false,
          slots: [],
        };
        thread.frames.push(pushed);
        change.pushed.push(pushed);
        return pushed;
      }
      case '-':
        change.popped = thread.frames.splice(-first);
        break;
      case 'f':
        return thread.frames[first];
      case 'p':
        frame.bci = first;
        break;
      case 'd':
        while (frame.slots.length < first) frame.slots.push('');
        frame.slots.length = first;
        break;
      case 's':
        frame.slots[first] = parts[2];
        if (frame === thread.frames.at(-1)) change.changed.add(`s${first}`);
        break;
      case 'u':
        frame.unwinding = first === 1;
        break;
      case 'w': {
        const waiting = this.threads.get(first);
        if (waiting) waiting.native = this.recording.methods[+parts[2]];
        break;
      }
      case 'k':
        if (parts[1] === 'C') change.collection = this.recording.collections[+parts[2]];
        else Object.assign(thread, {stop: parts[1], exception: +parts[2]});
        break;
      case 'c':
        change.handler = first;
        break;
      case 'n':
        change.notes.push(quoted ?? '');
        break;
    }
    return chosen;
  }

  /** @param {string[]} parts @param {string | undefined} quoted */
  applyToHeap(parts, quoted) {
    const [, id, second, third, fourth, fifth] = parts.map(Number);
    const object = /** @type {JavaObject} */ (this.objects.get(id)),
      changed = this.change.changed;
    switch (parts[0]) {
      case 'o': {
        const cls = this.recording.classes[second];
        this.objects.set(id, {
          id,
          cls,
          size: third,
          length: fourth,
          first: fifth,
          place: 0,
          offset: 0,
          age: 0,
          values: [],
        });
        changed.add(`o${id}`);
        break;
      }
      case 'a':
        Object.assign(object, {place: second, offset: third, age: fourth});
        break;
      case 'v':
        object.values[second] = parts[3];
        changed.add(`v${id}.${second}`).add(`v${id}`);
        break;
      case 'q':
        Object.assign(object, {interned: second === 1, text: quoted});
        changed.add(`v${id}`);
        break;
      case 'b':
        object.direct = second;
        break;
      case 'x':
        this.change.died.push(object);
        this.objects.delete(id);
        break;
      case 'g':
        if (!this.statics.has(id)) this.statics.set(id, []);
        /** @type {string[]} */ (this.statics.get(id))[second] = parts[3];
        changed.add(`g${id}.${second}`);
        break;
      case 'h':
        this.used = parts.slice(1).map(Number);
        break;
      case 'H':
        this.capacity = parts.slice(1).map(Number);
        break;
    }
  }

  /**
   * The state of a class now, or "" if it is not loaded.
   * @param {JavaClass} cls
   */
  classState(cls) {
    return cls.states.filter(each => each.step <= this.step).at(-1)?.state ?? '';
  }

  /** The classes that are in the method area now. */
  loadedClasses() {
    return this.recording.methodArea.filter(cls => !['', 'unloaded'].includes(this.classState(cls)));
  }

  /** @param {Entry} entry */
  isResolved(entry) {
    return entry.step !== undefined && entry.step <= this.step;
  }

  /** @param {JavaClass} cls @param {number} index */
  staticValue(cls, index) {
    return this.statics.get(cls.id)?.[index] ?? zeroOf(cls.statics[index].type);
  }
}

/**
 * A recording leaves out the values that are still zero.
 * @param {string} type
 */
function zeroOf(type) {
  return type + ('FD'.includes(type) ? '0.0' : '0');
}

/**
 * The object that a value refers to, or 0.
 * @param {string | undefined} value
 */
function referent(value) {
  return value?.[0] === 'L' ? +value.slice(1) : 0;
}

/**
 * The fields or the recorded elements of an object.
 * @param {JavaObject} object
 */
function membersOf(object) {
  const element = object.cls.element;
  const length = Math.min(object.length, element === 'L' ? RECORDED_REFERENCES : RECORDED_NUMBERS);
  /** @type {Field[]} */
  const fields = element
    ? Array.from({length}, (_, i) => ({name: `[${i}]`, type: element}))
    : object.cls.fields;
  return fields.map((field, index) => ({...field, index, value: object.values[index] ?? zeroOf(field.type)}));
}

/**
 * The name that a local has in the source at the frame's PC, or "".
 * @param {Frame} frame @param {number} slot
 */
function localName(frame, slot) {
  return (
    frame.method.names.find(each => each.slot === slot && frame.bci >= each.from && frame.bci < each.to)
      ?.name ?? ''
  );
}

/** @param {Frame | undefined} frame */
function bytecodeOf(frame) {
  return frame?.method.at.get(frame.bci);
}
