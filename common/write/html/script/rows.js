// A row of the chart. Its times are nanoseconds since the trace's `origin`.
import { firstIndex, sumOf } from "./numbers.js";
import { Unpacker } from "./packed.js";

const CODE_LEAVE = 0;

// A piece is a stretch of a row with one mix of states: `parts`, each a state and its share.
// In an exact row it also has the `call` that is innermost there.
function piecesOfMarks(text, { byCode }) {
  const pieces = [];
  let now = 0,
    call = null;
  for (const marks = new Unpacker(text); marks.more;) {
    const time = now + marks.next(),
      code = marks.next();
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

function piecesOfBins(text, { byCode, chart, span }) {
  const pieces = [];
  let from = 0;
  for (const bins = new Unpacker(text); bins.more;) {
    const length = bins.next() * chart.binWidth,
      parts = [];
    for (let left = bins.next(); left; left--)
      parts.push({ state: byCode[bins.next()], share: bins.next() / chart.steps });
    // The last bin reaches past the trace's end, and its shares are of the part before that.
    const to = Math.min(from + length, span),
      filled = sumOf(parts, part => part.share);
    for (const part of parts) part.share *= Math.min(length / (to - from), 1 / filled);
    if (parts.length) pieces.push({ from, to, parts, call: null });
    from += length;
  }
  return pieces;
}

export class Row {
  #trace;
  #piecesByText = new Map();

  // The caller adds `timeline`, the row of its owner; a timeline may get the rows `waits` and `path`.
  constructor(data, trace) {
    Object.assign(this, data);
    this.#trace = trace;
    this.empty = !(data.bins || data.marks);
  }

  get fullName() {
    return this === this.timeline ? this.name : `${this.timeline.name} \u00b7 ${this.type}`;
  }

  // While the view is inside a close-up, that may have the marks of a row that is otherwise binned.
  get #marks() {
    return this.marks ?? this.#trace.closeUp?.rows[this.id] ?? null;
  }

  get binned() {
    return this.#marks === null;
  }

  get pieces() {
    const text = this.#marks ?? this.bins;
    if (!this.#piecesByText.has(text))
      this.#piecesByText.set(text, (this.binned ? piecesOfBins : piecesOfMarks)(text, this.#trace));
    return this.#piecesByText.get(text);
  }

  // The index of the first piece that ends after the time.
  indexAfter(time) {
    return firstIndex(this.pieces, piece => piece.to > time);
  }

  pieceAt(time) {
    const piece = this.pieces[this.indexAfter(time)];
    return piece?.from <= time ? piece : undefined;
  }
}
