// The matrix of one kind of arrow: a row for each sender and a column for each receiver.
import { byId, element, freshContext, onKeys, styled, themeColour } from "./dom.js";
import { counted, formatBytes, formatCompact, formatCount, roundBytes } from "./format.js";
import { labelAt, labelledPlaces } from "./labels.js";
import { clamp, largestOf, leastBy } from "./numbers.js";
import { unpack } from "./packed.js";
import { isDark } from "./palette.js";
import { explainPoints, showTooltip } from "./tooltip.js";
import { view } from "./view.js";

const MATRIX_WIDTH = 540,
  SENDERS_WIDTH = 78,
  LARGEST_CELL = 64,
  CELL_WITH_TEXT = 52,
  CELL_REACH = 4; // Pixels.
const SHADES = {
  light: [
    [186, 212, 242],
    [10, 48, 110],
  ],
  dark: [
    [42, 74, 120],
    [190, 222, 255],
  ],
};

const groupName = group => group.join(" to ");

function shade(level) {
  const [least, most] = SHADES[isDark() ? "dark" : "light"];
  return `rgb(${least.map((value, channel) => Math.round(value + (most[channel] - value) * level))})`;
}

// `bytes` is rounded to a double; `parts` has them exactly, 48 bits each.
function unpackCells(packed) {
  return unpack(packed, numbers => {
    const [from, to, count, ...parts] = [0, 0, 0, 0, 0, 0].map(() => numbers.next());
    return { from, to, count, parts, bytes: parts[0] + parts[1] * 2 ** 48 + parts[2] * 2 ** 96 };
  });
}

export class Matrix {
  constructor() {
    this.canvas = byId("cells");
    onKeys(this.canvas, {
      ArrowLeft: () => this.stepCell(-1),
      ArrowRight: () => this.stepCell(1),
      ArrowUp: () => this.stepSender(-1),
      ArrowDown: () => this.stepSender(1),
    });
    explainPoints(
      this.canvas,
      point => this.pointAt(point),
      () => this.drawPointed(null),
    );
  }

  // `measure` is "count" or "bytes".
  show(kind, measure) {
    if (kind !== this.kind) Object.assign(this, { kind, cells: unpackCells(kind.cells), pointed: null });
    const side = kind.groups.length,
      room = Math.min(byId("matrix").parentNode.clientWidth - SENDERS_WIDTH, MATRIX_WIDTH);
    this.size = room >= side ? Math.min(Math.floor(room / side), LARGEST_CELL) : room / side;
    this.width = Math.ceil(side * this.size);
    styled(this.canvas, { width: `${this.width}px`, height: `${this.width}px` });
    for (const [id, edge] of [
      ["senders", "top"],
      ["receivers", "left"],
    ])
      byId(id).replaceChildren(
        ...labelledPlaces(0, side, this.size).map(place =>
          labelAt(kind.groups[place][0], edge, (place + 0.5) * this.size),
        ),
      );
    this.paint(measure);
  }

  paint(measure) {
    const { cells, size } = this,
      most = largestOf(cells, cell => cell[measure]),
      stretch = view.has("log") ? Math.log1p : Number;
    const format = measure === "bytes" ? roundBytes : formatCompact,
      inner = size >= 8 ? size - 1 : Math.max(size, 1);
    const shades = Array.from({ length: 101 }, (_, percent) => shade(percent / 100));
    this.picture = element("canvas");
    const context = freshContext(this.picture, this.width, this.width);
    Object.assign(context, { font: "10px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
    for (const cell of cells) {
      const level = stretch(cell[measure]) / (stretch(most) || 1);
      context.fillStyle = shades[Math.round(level * 100)];
      context.fillRect(cell.to * size, cell.from * size, inner, inner);
      if (size < CELL_WITH_TEXT) continue;
      context.fillStyle = level > 0.45 === isDark() ? "#000" : "#fff";
      context.fillText(format(cell[measure]), (cell.to + 0.5) * size, (cell.from + 0.5) * size, size - 4);
    }
    byId("scale").replaceChildren(
      "0",
      styled(element("span"), { background: `linear-gradient(90deg, ${shade(0)}, ${shade(1)})` }),
      measure === "bytes" ? formatBytes(most) : formatCount(most),
    );
    this.drawPointed(null);
  }

  drawPointed(cell) {
    const { size, width } = this,
      context = freshContext(this.canvas, width, width);
    context.drawImage(this.picture, 0, 0, width, width);
    if (cell)
      Object.assign(context, { strokeStyle: themeColour("bad"), lineWidth: 2 }).strokeRect(
        cell.to * size - 1,
        cell.from * size - 1,
        size + 1,
        size + 1,
      );
  }

  point(cell) {
    const { from, to, count, parts } = cell,
      { groups, kind, type, bytes } = this.kind;
    const exact = parts.reduceRight((sum, part) => (sum << 48n) + BigInt(part), 0n);
    this.pointed = cell;
    this.drawPointed(cell);
    showTooltip(this.canvas, { x: (to + 0.5) * this.size, y: (from + 0.5) * this.size }, [
      `${kind ?? type}: ${groupName(groups[from])} \u2192 ${groupName(groups[to])}`,
      counted(count, "arrow") + (bytes === null ? "" : `, ${formatBytes(exact)}`),
    ]);
  }

  // Where cells are tiny, one that is not empty counts from a few pixels away.
  pointAt({ x, y }) {
    const { size } = this,
      [from, to] = [y, x].map(at => clamp(Math.floor(at / size), 0, this.kind.groups.length - 1));
    const reach = Math.floor(CELL_REACH / size);
    const near = this.cells.filter(cell => Math.abs(cell.from - from) <= reach && Math.abs(cell.to - to) <= reach);
    this.point(leastBy(near, cell => Math.hypot(cell.from - from, cell.to - to)) ?? { from, to, count: 0, parts: [0] });
  }

  // These two pass over the empty cells.
  stepCell(step) {
    this.point(this.cells[clamp(this.cells.indexOf(this.pointed) + step, 0, this.cells.length - 1)]);
  }

  stepSender(step) {
    const { from, to } = this.pointed ?? { from: -1, to: 0 },
      side = this.kind.groups.length;
    const ahead = this.cells.filter(cell => (cell.from - from) * step > 0);
    this.point(
      leastBy(ahead, cell => Math.abs(cell.from - from) * side + Math.abs(cell.to - to)) ??
        this.pointed ??
        this.cells[0],
    );
  }
}
