// random-test.js: the page's state against the VM's, on programs that are made from a seed.
//
//     node random-test.js write SEED COUNT    writes Random0.java and so on
//     node random-test.js check COUNT         checks each one's page against its trace and its output
//
// At every step the top frame must be the trace's, and every load and store must agree with the page's heap. After
// every statement the program calls ValuePrinter, which is not watched, and which prints all that its variables lead to.
'use strict';
const assert = require('node:assert/strict');
const fs = require('node:fs');
const {open, eachStep} = require('./pages');
const {checkSentence, show} = require('./claims');

// ---- Making programs ----

const VARIABLES = 'p, q, list, map, sb, numbers, i, j, c, z';

function makeProgram(name, seed) {
  const below = n => (((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n) | 0;
  const pick = (...choices) => {
    const choice = choices[below(choices.length)];
    return typeof choice === 'function' ? choice() : choice;
  };
  const node = () =>
    pick(
      'p',
      'q',
      'root',
      'p.left',
      'q.right',
      'null',
      () => `new Node(${int(0)})`,
      () => `grow(${below(3)})`,
      'list.get(0)',
      'map.get(i & 3)',
    );
  const int = (depth = 2) =>
    depth
      ? pick(
          () => int(0),
          () =>
            `(${int(depth - 1)} ${pick('+', '-', '*', '/', '%', '^', '<<', '>>>')} (i + ${int(depth - 1)}))`,
          'p.value',
          'numbers[i & 7]',
          '(int) j',
          'list.size()',
          'Late.value',
        )
      : pick('i', 'c', 'count', () => String(below(200) - 50));
  const statement = depth =>
    pick(
      () => `${pick('p', 'q', 'root', 'p.left', 'p.right', 'q.left', 'q.right')} = ${node()};`,
      () => `${pick('p', 'q')} = new Node(${int()});`,
      () =>
        `${pick('i', 'count', 'p.value', 'numbers[i & 7]', 'j', 'q.total')} ${pick('=', '+=', '^=')} ${int()};`,
      () => pick(`c = (char) ('a' + (${int()} & 15));`, `z = ${int()} < ${int()};`),
      () =>
        pick(
          `list.add(${node()});`,
          `list.add(0, ${node()});`,
          'list.remove(0);',
          'Collections.reverse(list);',
          'list.removeIf(n -> n == null || n.value < count++);',
        ),
      () =>
        pick(
          `map.put(${int()} & 3, ${node()});`,
          'map.remove(i & 3);',
          'map.computeIfAbsent(i & 3, Node::new);',
        ),
      () =>
        pick(
          'sb.append(c);',
          'sb.reverse();',
          "sb.setCharAt(0, 'X');",
          'sb.insert(0, i & 7);',
          'sb.setLength(1);',
        ),
      () =>
        pick(
          'Arrays.sort(numbers);',
          'System.arraycopy(numbers, 0, numbers, 1, 7);',
          'Arrays.fill(numbers, 2, 5, i);',
          'numbers = numbers.clone();',
        ),
      () =>
        pick(
          'System.gc();',
          `hidden = new java.util.EventObject(new Node(${int(0)}));`,
          'hidden = null;',
          `synchronized (p) { i = ${int()}; }`,
        ),
      () =>
        depth
          ? `for (int k${depth} = 0; k${depth} < 3; k${depth}++) { ${statement(depth - 1)} ${statement(depth - 1)} }`
          : 'i++;',
      () =>
        depth
          ? `if (${int()} > ${int()}) { ${statement(depth - 1)} } else { ${statement(depth - 1)} }`
          : 'j *= 3;',
    );
  const guarded = () =>
    `try { ${statement(2)} } catch (RuntimeException e) { count++; }\n ValuePrinter.print(root, count, ${VARIABLES});`;
  return `import java.util.*;
public class ${name} {
    static Node root; static int count; static Object hidden;
    static class Node { int value; long total; Node left, right; Node(int value) { this.value = value; } }
    static class Late { static int value = ++count; }
    static Node grow(int depth) { Node n = new Node(depth); if (depth > 0) n.left = grow(depth - 1); return n; }
    public static void main(String[] args) {
        Node p = new Node(1), q = p; List<Node> list = new ${pick('ArrayList', 'LinkedList')}<>();
        Map<Integer, Node> map = new ${pick('HashMap', 'TreeMap', 'LinkedHashMap')}<>();
        StringBuilder sb = new StringBuilder("ab"); int[] numbers = {4, 0, 9, 1, 0, 7, 3, 2};
        int i = 1; long j = 1L << 40; char c = 'q'; boolean z = false;
        ${Array.from({length: 60}, guarded).join('\n')}
    }
}`;
}

// ---- Checking them ----

/** The top frames that a trace has printed, without the classes and texts of objects. */
function tracedFrames(name) {
  const frames = [];
  let isCaller = false; // A call's line has its caller, and the page then has the callee on top.
  for (const line of fs.readFileSync(`${name}.trace`, 'utf8').split('\n')) {
    const state = /(stack \[.*\] {2})?locals \[.*\]$/.exec(line)?.[0];
    if (line.startsWith('->') && isCaller) frames.pop();
    if (state)
      frames.push(
        (state.startsWith('stack') ? '' : 'stack []  ') +
          state.replace(/[\w$/]+(\[\])*(@\d+)( "(\\.|[^"\\])*")?/g, '$2'),
      );
    if (!line.includes('  *  ')) isCaller = !!state && /^ +\d+: /.test(line);
  }
  return frames;
}

function frameText(viewer, frame) {
  const slots = frame.slots.flatMap((value, slot) => {
    const name = frame.method.native ? '' : viewer.declarationOf(frame, slot).name,
      isLocal = slot < frame.method.locals;
    const text = (value[0] === 'L' ? '' : `${viewer.TYPE_NAMES[value[0]]} `) + show(value);
    return value && value !== '_'
      ? {isLocal, text: isLocal ? `${slot}${name && `:${name}`}=${text}` : text}
      : [];
  });
  const part = isLocal =>
    slots
      .filter(slot => slot.isLocal === isLocal)
      .map(slot => slot.text)
      .join(', ');
  return `stack [${part(false)}]  locals [${part(true)}]`;
}

/** As ValuePrinter prints it, but from the tiles and variables of the program's view. */
function probeText(viewer, state) {
  const seen = new Map(),
    {tiles} = viewer.tilesOf(state, new Set());
  const text = value => {
    const tile = tiles.get(viewer.referent(value));
    if (!tile) return viewer.literalText(state, value).replaceAll("'", '');
    if (seen.has(tile)) return `#${seen.get(tile)}`;
    seen.set(tile, seen.size);
    return (
      tile.object.text ??
      `(${tile.parts.map(part => (part.key ? `${text(part.key)} ` : '') + text(part.value)).join(' ')})`
    );
  };
  const variables = [
    ...viewer.staticsOf(state)[0].variables,
    ...viewer.variablesOf(state.thread.frames.at(-1)),
  ];
  return `root, count, ${VARIABLES}`
    .split(', ')
    .map(name => text(variables.find(each => each.name === name).value))
    .join(' ');
}

function check(name) {
  const {viewer, recording} = open(name);
  const traced = tracedFrames(name),
    probed = fs.readFileSync(`${name}.out`, 'utf8').trimEnd().split('\n');
  const garbage = new Set();
  let lastPaths = new Map();
  assert.equal(probed.length, 60);
  eachStep(recording, (state, former) => {
    const where = `${name}, step ${state.step}`,
      {thread, event, collection, died} = state.change,
      top = thread?.frames.at(-1);
    checkSentence(viewer, state, former);
    if (!event && top?.shown && thread.stop !== 'U')
      assert.equal(frameText(viewer, top), traced.shift(), where);
    if (!event && /^invokestatic (called|finished calling) ValuePrinter/.test(viewer.sentence(state)))
      assert.equal(probeText(viewer, state), probed.shift(), where);

    // What is called garbage never comes back, and the collector agrees with each finding.
    const paths = viewer.reachable(state);
    for (const id of garbage) assert.ok(!paths.has(id), `${where}: ${id} is back`);
    if (collection?.cause === 'System.gc()') {
      for (const id of collection.full ? garbage : [])
        assert.ok(!state.objects.has(id), `${where}: ${id} has survived`);
      for (const {id, cls} of died)
        assert.ok(!lastPaths.has(id) && (!cls.own || garbage.has(id)), `${where}: ${id} has died`);
    }
    for (const id of state.objects.keys())
      if (viewer.standingOf(state, paths, id) === 'none') garbage.add(id);
    lastPaths = paths;
  });
  assert.deepEqual([traced, probed], [[], []], name);
  assert.ok(garbage.size > 0, name);
}

const [command, ...numbers] = process.argv.slice(2);
for (let n = 0; n < +numbers.at(-1); n++) {
  if (command === 'write')
    fs.writeFileSync(`Random${n}.java`, makeProgram(`Random${n}`, numbers[0] * 7919 + n * 104729));
  else check(`Random${n}`);
}
