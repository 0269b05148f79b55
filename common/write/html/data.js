// Reads what page_chart.c and page_tables.c wrote. Times become nanoseconds since `origin`.
"use strict";

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const CODE_LEAVE = 0;

class Unpacker {
  constructor(text) {
    this.text = text;
    this.at = 0;
  }

  get more() {
    return this.at < this.text.length;
  }

  next() {
    for (let number = 0, scale = 1; ; scale *= 32) {
      const digit = DIGITS.indexOf(this.text[this.at++]);
      number += (digit % 32) * scale;
      if (digit < 32) return number;
    }
  }
}

// A piece is a stretch of a row with one mix of states: `parts`, each a state and its share.
// In an exact row it also has the `call` that is innermost there.
function piecesOfMarks(text, byCode) {
  const pieces = [];
  let now = 0, call = null;
  for (const marks = new Unpacker(text); marks.more; ) {
    const time = now + marks.next(), code = marks.next();
    if (call && time > now) pieces.push({ from: now, to: time, parts: call.state.alone, call });
    now = time;
    if (code === CODE_LEAVE) {
      call.end = time;
      call = call.parent;
    } else {
      call = { state: byCode[code], start: time, end: time, parent: call };
    }
  }
  return pieces;
}

function piecesOfBins(text, byCode, chart, span) {
  const pieces = [];
  let from = 0;
  for (const bins = new Unpacker(text); bins.more; ) {
    const length = bins.next() * chart.binWidth, parts = [];
    for (let left = bins.next(); left; left--)
      parts.push({ state: byCode[bins.next()], share: bins.next() / chart.steps });
    // The last bin reaches past the trace's end, and its shares are of the part before that.
    const to = Math.min(from + length, span), filled = parts.reduce((sum, part) => sum + part.share, 0);
    for (const part of parts) part.share *= Math.min(length / (to - from), 1 / filled);
    if (parts.length) pieces.push({ from, to, parts, call: null });
    from += length;
  }
  return pieces;
}

function arrowsOf(trace) {
  const rows = new Map(trace.chart.rows.map(row => [row.id, row])), arrows = [];
  for (const packed = new Unpacker(trace.chart.arrows); packed.more; ) {
    const from = rows.get(packed.next()), to = rows.get(packed.next()), start = packed.next();
    const length = packed.next(), kind = packed.next(), size = packed.next();
    const end = start + (length % 2 ? -1 : 1) * Math.floor(length / 2);
    arrows.push({ from, to, start, end, kind: trace.traffic[kind >> 1].kind, size: kind % 2 ? size : null });
  }
  return arrows;
}

function cellsOf(matrix) {
  const cells = [];
  for (const packed = new Unpacker(matrix.cells); packed.more; )
    cells.push({ count: packed.next(), bytes: packed.next() });
  return cells;
}

function loadTrace(json) {
  const trace = JSON.parse(json), chart = trace.chart;
  trace.origin = BigInt(trace.origin);
  trace.rebased = BigInt(trace.rebased);
  trace.span = Number(trace.span);
  trace.types = [...new Set(trace.states.map(state => state.type))];
  trace.others = { name: "other states", colour: "#b4bbc4" };
  trace.byCode = [null, trace.others, ...trace.states];
  trace.byCode.forEach((state, code) => {
    if (!state) return;
    state.code = code;
    state.rgb = [1, 3, 5].map(at => parseInt(state.colour.slice(at, at + 2), 16));
    state.alone = [{ state, share: 1 }];
  });
  for (const row of chart.rows) {
    row.binned = "bins" in row;
    row.pieces = row.binned ? piecesOfBins(row.bins, trace.byCode, chart, trace.span)
                            : piecesOfMarks(row.marks, trace.byCode);
  }
  trace.arrows = arrowsOf(trace);
  trace.matrix.cells = cellsOf(trace.matrix);
  return trace;
}

// The index of the row's first piece that ends after `time`.
function pieceAfter(row, time) {
  let low = 0, high = row.pieces.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (row.pieces[middle].to > time) high = middle;
    else low = middle + 1;
  }
  return low;
}
