// Turns rows and arrows into pixels. Where many states fall in one pixel's width, they are stacked by
// their share of it, so that short states keep their weight in the picture.

const PAPER = [255, 255, 255];
const EDGE_PIXELS = 5; // A call at least this wide gets a darker first column.

class RowPainter {
  // With a `chosen` state, the others fade.
  constructor(image, trace, chosen) {
    this.image = image;
    this.pixels = new Uint32Array(image.data.buffer);
    this.colours = trace.byCode.map(state =>
      !state ? PAPER : !chosen || state === chosen ? state.rgb : state.rgb.map(level => 222 + level / 10));
    this.shares = new Float64Array(trace.byCode.length);
    this.shown = new Set();
    this.codes = [];
  }

  paint(row, view, top, height) {
    const width = this.image.width, scale = width / (view.to - view.from);
    Object.assign(this, { top, height, column: -1, binned: row.binned });
    for (let at = pieceAfter(row, view.from); row.pieces[at]?.from < view.to; at++) {
      const piece = row.pieces[at], call = piece.call;
      const left = Math.max((piece.from - view.from) * scale, 0);
      const right = Math.min((piece.to - view.from) * scale, width);
      for (let x = Math.floor(left); x < right; x++) {
        if (x !== this.column) this.moveTo(x);
        this.add(piece.parts, Math.min(right, x + 1) - Math.max(left, x));
        this.edge ||= x <= left && call?.start === piece.from && piece.from > view.from &&
                      right - left >= EDGE_PIXELS;
      }
    }
    this.moveTo(-1);
  }

  add(parts, weight) {
    for (const { state, share } of parts) {
      if (!this.shares[state.code] && share * weight > 0) this.codes.push(state.code);
      this.shares[state.code] += share * weight;
    }
    this.pieces++;
  }

  moveTo(column) {
    if (this.codes.length && !this.binned && this.pieces <= 2) this.blend();
    else if (this.codes.length) this.stack();
    for (const code of this.codes) {
      this.shares[code] = 0;
      this.shown.add(code);
    }
    this.codes.length = this.pieces = 0;
    this.column = column;
    this.edge = false;
  }

  // The colour of the stretch from `low` to `high` of the stacked shares, on paper.
  mix(low, high, light) {
    let red = 255, green = 255, blue = 255, reached = 0;
    for (const code of this.codes) {
      const next = reached + this.shares[code], colour = this.colours[code];
      const weight = Math.max(Math.min(next, high) - Math.max(reached, low), 0) / (high - low);
      red += (colour[0] - 255) * weight;
      green += (colour[1] - 255) * weight;
      blue += (colour[2] - 255) * weight;
      reached = next;
    }
    return 255 << 24 | (blue * light + 0.5) << 16 | (green * light + 0.5) << 8 | (red * light + 0.5);
  }

  blend() {
    const colour = this.mix(0, 1, this.edge ? 0.72 : 1);
    for (let y = this.top; y < this.top + this.height; y++)
      this.pixels[y * this.image.width + this.column] = colour;
  }

  stack() {
    this.codes.sort((a, b) => a - b);
    for (let y = 0; y < this.height; y++)
      this.pixels[(this.top + this.height - 1 - y) * this.image.width + this.column] =
        this.mix(y / this.height, (y + 1) / this.height, 1);
  }
}

// Lines are { x0, y0, x1, y1, arrow }. The more there are, the fainter each is.
function paintArrows(context, lines) {
  const heads = lines.length <= 400;
  context.globalAlpha = clamp(12 / Math.sqrt(lines.length), 0.2, 0.85);
  for (const { x0, y0, x1, y1, arrow } of lines) {
    context.strokeStyle = context.fillStyle = arrow.end < arrow.start ? "#e00000" : "#10151c";
    context.beginPath();
    context.moveTo(x0, y0);
    context.lineTo(x1, y1);
    context.stroke();
    if (!heads) continue;
    const angle = Math.atan2(y1 - y0, x1 - x0);
    context.beginPath();
    context.moveTo(x1, y1);
    for (const turn of [-0.4, 0.4]) context.lineTo(x1 - 7 * Math.cos(angle + turn), y1 - 7 * Math.sin(angle + turn));
    context.fill();
  }
}

function distanceToLine({ x0, y0, x1, y1 }, x, y) {
  const dx = x1 - x0, dy = y1 - y0;
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
}
