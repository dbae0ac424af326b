// state.js: the runtime data areas after a step.
//
// That is a keyframe with the steps since then applied to it. Nothing here knows what a bytecode does.
'use strict';

/**
 * @typedef {{method: Method, shown: boolean, bytes: number, bci: number, unwinding: boolean, slots: string[]}} Frame
 *
 * `stop` and `waiting` are the letters of the recording's k and l items; `stop` is "B" before a bytecode. `texts`
 * has the texts of the objects on the operand stack as they were before a call, which may change them.
 * @typedef {{id: number, javaId: number, name: string, capacity: number, frames: Frame[], native: Method | undefined, stop: string,
 *   exception: number, waiting: string, awaited: number, held: number[], texts?: Map<number, string>}} JavaThread
 * @typedef {{id: number, cls: JavaClass, size: number, length: number, first: number, place: number,
 *   offset: number, age: number, values: string[], text?: string, interned?: boolean,
 *   direct?: number}} JavaObject
 *
 * What the last step did. `before` is a copy of its thread's top frame as it was, and `anchor` one of the newest
 * watched frame that has stayed. `event` is the letter of an e item, or "". `changed` names places: "s2" is a slot
 * of the top frame, "o7" a new object, "v7" and "v7.0" its fields, and "g1.0" a static field.
 * @typedef {{thread?: JavaThread, before?: Frame, anchor?: Frame, stopBefore: string, depthBefore: number,
 *   texts?: Map<number, string>, popped: Frame[], pushed: Frame[], handler: number, notes: string[],
 *   changed: Set<string>, died: JavaObject[], event: string, collection?: Collection,
 *   switched?: {thread: number, reason: string}}} Change
 */

/** How many of an array's elements follow/record_objects.c records. */
const RECORDED_ELEMENTS = 256;

/** @param {Frame} frame */
function copyFrame(frame) {
  return {...frame, slots: [...frame.slots]};
}

/**
 * The members of a Change that say how its thread was.
 * @param {JavaThread | undefined} thread
 */
function threadBefore(thread) {
  const top = thread?.frames.at(-1);
  return {
    thread,
    before: top && copyFrame(top),
    stopBefore: thread?.stop ?? '',
    depthBefore: thread?.frames.length ?? 0,
    texts: thread?.texts,
  };
}

/** @param {JavaThread | undefined} thread @returns {Change} */
function noChange(thread) {
  const nothing = {popped: [], pushed: [], handler: -1, notes: [], changed: new Set(), died: [], event: ''};
  return Object.assign(nothing, threadBefore(thread));
}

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
    const collection = !segment && recording.collections.find(each => each.step === step);
    if (collection) {
      Object.assign(state.change, {event: 'C', collection});
      state.used = [...collection.after, 0, 0];
      state.capacity = collection.capacity;
    }
    state.step = step;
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
      if (parts[0] === 't') frame = undefined;
      if ('+-fpdsu'.includes(parts[0])) frame = this.applyToFrames(parts, frame);
      else if ('twlmykecn'.includes(parts[0])) this.applyToThreads(parts, quoted);
      else this.applyToHeap(parts, quoted);
    }
    const thread = this.thread;
    if (items[0]) {
      for (const each of this.threads.values()) this.keepTexts(each);
    } else if (thread && !this.change.event) {
      thread.stop = stop;
      this.keepTexts(thread);
    }
    if (thread && !thread.frames.length) this.threads.delete(thread.id);
  }

  /** @param {JavaThread} thread */
  keepTexts(thread) {
    const top = thread.frames.at(-1);
    thread.texts = undefined;
    for (let slot = top?.method.locals ?? 0; top && slot < top.slots.length; slot++) {
      const object = top.slots[slot][0] === 'L' && this.objects.get(referent(top.slots[slot]));
      if (object) (thread.texts ??= new Map()).set(object.id, object.text);
    }
  }

  /**
   * Returns the frame that the next items are about, if that is not simply the top one.
   * @param {string[]} parts @param {Frame | undefined} chosen
   */
  applyToFrames(parts, chosen) {
    const first = +parts[1],
      change = this.change,
      frames = /** @type {JavaThread} */ (this.thread).frames;
    const frame = chosen ?? frames[frames.length - 1];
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
        frames.push(pushed);
        change.pushed.push(pushed);
        return pushed;
      }
      case '-':
        change.popped = frames.splice(-first);
        break;
      case 'f':
        return frames[first];
      case 'p':
        if (!change.pushed.length)
          change.anchor = change.popped.length || chosen ? copyFrame(frame) : change.before;
        frame.bci = first;
        break;
      case 'd':
        while (frame.slots.length < first) frame.slots.push('');
        frame.slots.length = first;
        break;
      case 's':
        frame.slots[first] = parts[2];
        if (frame === frames.at(-1)) change.changed.add(`s${first}`);
        break;
      case 'u':
        frame.unwinding = first === 1;
        break;
    }
    return chosen;
  }

  /** @param {string[]} parts @param {string | undefined} quoted */
  applyToThreads(parts, quoted) {
    const first = +parts[1],
      change = this.change,
      named = this.threads.get(first);
    switch (parts[0]) {
      case 't':
        if (quoted !== undefined) {
          const idle = {native: undefined, stop: 'B', exception: 0, waiting: '', awaited: 0};
          this.threads.set(first, {
            id: first,
            name: quoted,
            capacity: +parts[2],
            javaId: +parts[3],
            frames: [],
            held: [],
            ...idle,
          });
        }
        Object.assign(change, threadBefore((this.thread = this.threads.get(first))));
        break;
      case 'w':
        if (named) named.native = this.recording.methods[+parts[2]];
        break;
      case 'l': {
        // A thread may take a monitor before the step in which the last holder let go of it is recorded.
        const held = parts[4] ? parts[4].split(',').map(Number) : [];
        for (const other of held.length ? this.threads.values() : [])
          other.held = other.held.filter(id => !held.includes(id));
        if (named) Object.assign(named, {waiting: parts[2], awaited: +parts[3], held});
        break;
      }
      case 'm':
        if (named) named.name = quoted ?? '';
        break;
      case 'y':
        change.switched = {thread: first, reason: quoted ?? ''};
        break;
      case 'k':
        if (this.thread) Object.assign(this.thread, {stop: parts[1], exception: +parts[2]});
        break;
      case 'e':
        change.event = parts[1];
        if (parts[1] === 'C') change.collection = this.recording.collections[+parts[2]];
        break;
      case 'c':
        change.handler = first;
        break;
      case 'n':
        change.notes.push(quoted ?? '');
        break;
    }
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
  const element = object.cls.element,
    length = Math.min(object.length, RECORDED_ELEMENTS);
  /** @type {Field[]} */
  const fields = element
    ? Array.from({length}, (_, i) => ({name: `[${i}]`, type: element}))
    : object.cls.fields;
  return fields.map((field, index) => ({...field, index, value: object.values[index] ?? zeroOf(field.type)}));
}

/**
 * The value of a field, or undefined if the recording has none of that name.
 * @param {JavaObject | undefined} object @param {string} name
 */
function fieldOf(object, name) {
  const index = object?.cls.fields.findIndex(field => field.name === name) ?? -1;
  return object && index >= 0 ? (object.values[index] ?? zeroOf(object.cls.fields[index].type)) : undefined;
}

/**
 * The first letter of each parameter's type, and then that of the result.
 * @param {string} descriptor
 */
function descriptorLetters(descriptor) {
  return (descriptor.match(/\[*(L[^;]*;|[A-Z])/g) ?? []).map(type => type[0]);
}

/**
 * The name and the type that the source gives a local at the frame's PC. Without javac's -g only `this` has a
 * name, and only the parameters have types.
 * @param {Frame} frame @param {number} slot @returns {{name: string, type: string}}
 */
function declarationOf({method, bci}, slot) {
  const declared = method.names.find(each => each.slot === slot && bci >= each.from && bci < each.to);
  if (declared || method.names.length) return declared ?? {name: '', type: ''};
  const parameters = descriptorLetters(method.descriptor).slice(0, -1);
  const types = [
    ...(method.static ? [] : ['L']),
    ...parameters.flatMap(type => ('JD'.includes(type) ? [type, ''] : type)),
  ];
  return {name: slot === 0 && !method.static ? 'this' : '', type: types[slot] ?? ''};
}

/**
 * A slot holds a boolean, a char, a byte or a short as an int. This gives a value its declared type back.
 * @param {string} value @param {string | undefined} type
 */
function declaredValue(value, type) {
  return value[0] === 'I' && type && 'ZCBS'.includes(type) ? type + value.slice(1) : value;
}

/** @param {Frame} frame @param {number} slot */
function localValue(frame, slot) {
  return declaredValue(frame.slots[slot] ?? '', declarationOf(frame, slot).type);
}

/** @param {Frame | undefined} frame */
function bytecodeOf(frame) {
  return frame?.method.at.get(frame.bci);
}

/**
 * A thread's newest frame with bytecode.
 * @param {JavaThread | undefined} thread
 */
function focusFrame(thread) {
  const frames = thread?.frames ?? [];
  for (let i = frames.length - 1; i >= 0; i--) if (frames[i].method.code.length) return frames[i];
  return undefined;
}
