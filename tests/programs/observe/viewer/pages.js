// pages.js: opens a recorded page in Node. Its own scripts run without a document, which is enough for its
// states and its words.
'use strict';
const fs = require('node:fs');
const vm = require('node:vm');

const MARK = '<script id="recording" type="text/plain">';
let viewer;

/** The viewer's functions and classes, as `viewer.sentence` and so on. */
function loadViewer(html) {
  const scripts = [...html.matchAll(/<script>(.*?)<\/script>/gs)].map(match => match[1]);
  globalThis.addEventListener = () => {};
  for (const script of scripts) vm.runInThisContext(script);
  const found = {};
  return new Proxy({}, {get: (_, name) => (found[name] ??= vm.runInThisContext(name))});
}

function open(name) {
  const [html, text] = fs.readFileSync(`${name}.html`, 'utf8').split(MARK);
  viewer ??= loadViewer(html);
  return {viewer, recording: new viewer.Recording(text.replace(/<\/script>\n$/, ''))};
}

/** Visits each step. `former` is a copy of the frames that its thread had before it. */
function eachStep(recording, visit) {
  const frames = new Map();
  let state;
  for (const {first, end} of recording.segments) {
    for (let step = first; step < end; step++) {
      state = viewer.State.at(recording, step, state);
      const thread = state.change.thread;
      if (visit(state, frames.get(thread?.id) ?? []) === true) return state;
      frames.set(thread?.id, thread?.frames.map(viewer.copyFrame));
    }
  }
  return undefined;
}

/** Each test is a function. All of them run, and any failure makes the status 1. */
function runTests(tests) {
  for (const [name, test] of Object.entries(tests)) {
    try {
      test();
    } catch (error) {
      console.error(`${name}: ${error.stack}`);
      process.exitCode = 1;
    }
  }
}

module.exports = {open, eachStep, runTests};
