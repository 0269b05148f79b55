// Turns rows into pixels. Where many states fall in one pixel's width, they are stacked by their share of it,
// so that short states keep their weight in the picture.
import { element } from "./dom.js";

const EDGE_PIXELS = 5; // A call at least this wide gets a darker first column.
const LONE_COLUMNS = 4; // A stressed state after so many columns without it fills its own.
const LEAST_STRESSED_SHARE = 0.3;

// One picture of some rows, transparent where they have no state.
export class Layer {
  constructor(width, height, stateCount) {
    this.image = new ImageData(width, height);
    this.pixels = new Uint32Array(this.image.data.buffer);
    Object.assign(this, { shares: new Float64Array(stateCount), codes: [], shown: new Set() });
  }

  // `colours` has red, green, blue and opacity by code. The `stressed` state stays visible however short it is.
  paint(row, scale, { top, height, colours, stressed }) {
    const width = this.image.width,
      perTime = width / scale.length,
      pieces = row.pieces;
    Object.assign(this, { top, height, colours, stressed, column: -1, binned: row.binned, lastStressed: -Infinity });
    for (let at = row.indexAfter(scale.from); at < pieces.length && pieces[at].from < scale.to; at++) {
      const piece = pieces[at];
      const left = Math.max((piece.from - scale.from) * perTime, 0);
      const right = Math.min((piece.to - scale.from) * perTime, width);
      for (let x = Math.floor(left); x < right; x++) {
        if (x !== this.column) this.moveTo(x);
        this.add(piece.parts, Math.min(right, x + 1) - Math.max(left, x));
        this.edge ||=
          x <= left && right - left >= EDGE_PIXELS && piece.call?.start === piece.from && piece.from > scale.from;
      }
    }
    this.moveTo(-1);
  }

  toCanvas() {
    const canvas = element("canvas", { width: this.image.width, height: this.image.height });
    canvas.getContext("2d").putImageData(this.image, 0, 0);
    return canvas;
  }

  add(parts, weight) {
    for (const { state, share } of parts) {
      if (!this.shares[state.code] && share * weight > 0) this.codes.push(state.code);
      this.shares[state.code] += share * weight;
    }
    this.pieceCount++;
  }

  moveTo(column) {
    if (this.stressed && this.shares[this.stressed.code]) this.stress();
    else if (this.codes.length && !this.binned && (this.edge || this.pieceCount <= 2)) this.blend();
    else if (this.codes.length) this.stack();
    for (const code of this.codes) {
      this.shares[code] = 0;
      this.shown.add(code);
    }
    this.codes.length = this.pieceCount = 0;
    this.column = column;
    this.edge = false;
  }

  // The pixel for the stretch from `low` to `high` of the stacked shares.
  mix(low, high, light) {
    let red = 0,
      green = 0,
      blue = 0,
      opacity = 0,
      reached = 0;
    for (const code of this.codes) {
      const next = reached + this.shares[code],
        colour = this.colours[code];
      const weight = (Math.max(Math.min(next, high) - Math.max(reached, low), 0) / (high - low)) * colour[3];
      red += colour[0] * weight;
      green += colour[1] * weight;
      blue += colour[2] * weight;
      opacity += weight;
      reached = next;
    }
    const factor = opacity && light / opacity;
    return (
      ((opacity * 255 + 0.5) << 24) |
      ((blue * factor + 0.5) << 16) |
      ((green * factor + 0.5) << 8) |
      (red * factor + 0.5)
    );
  }

  // From the bottom of the row.
  fill(column, pixels, colour) {
    for (let y = this.top + this.height - pixels; y < this.top + this.height; y++)
      this.pixels[y * this.image.width + column] = colour;
  }

  blend() {
    this.fill(this.column, this.height, this.mix(0, 1, this.edge ? 0.72 : 1));
  }

  stack() {
    this.codes.sort((a, b) => a - b);
    for (let y = 0; y < this.height; y++)
      this.pixels[(this.top + this.height - 1 - y) * this.image.width + this.column] = this.mix(
        y / this.height,
        (y + 1) / this.height,
        1,
      );
  }

  stress() {
    const [red, green, blue] = this.stressed.rgb.map(level => level * (this.edge ? 0.72 : 1));
    const colour = (255 << 24) | (blue << 16) | (green << 8) | red,
      lone = this.column - this.lastStressed > LONE_COLUMNS;
    const share = LEAST_STRESSED_SHARE + (1 - LEAST_STRESSED_SHARE) * Math.min(this.shares[this.stressed.code], 1);
    this.blend();
    this.fill(this.column, lone ? this.height : Math.min(Math.ceil(share * this.height), this.height), colour);
    if (lone && this.column) this.fill(this.column - 1, this.height, colour);
    this.lastStressed = this.column;
  }
}
