// The arrows and the line of the critical path. Both have a rim, so that they show on any colour.
// A line is { x0, y0, x1, y1 }, in pixels.
import { themeColour } from "./dom.js";
import { clamp, leastBy, sumOf } from "./numbers.js";
import { PATH_COLOUR } from "./palette.js";
import { view } from "./view.js";

export const ARROWS_IN_VIEW = 2000;
const ARROWS_WITH_HEADS = 400;
const ARROW_REACH = 3; // Pixels from which the pointer is on an arrow.
const DENSE_SHARE = 0.1;
const HEAD_LENGTH = 7;

export const isBackward = arrow => arrow.end < arrow.start;

// Cut to the plot's width, since a canvas cannot draw from very far outside.
function lineOf(chart, arrow) {
  const { scale } = chart,
    [start, end] = [arrow.start, arrow.end].map(time => scale.xOf(time));
  const [from, to] = [arrow.from, arrow.to].map(row => chart.middleOf(row));
  const [x0, x1] = [start, end].map(x => clamp(x, -HEAD_LENGTH, scale.width + HEAD_LENGTH));
  const yAt = x => from + ((to - from) * (x - start)) / (end - start);
  return { x0, y0: x0 === start ? from : yAt(x0), x1, y1: x1 === end ? to : yAt(x1), arrow };
}

export function linesInView(chart) {
  const { from, to } = chart.scale,
    kind = view.get("arrows");
  if (kind === "none") return [];
  const isChosen = arrow => !kind?.startsWith("only ") || kind === `only ${arrow.kind}`;
  const isInSight = ({ y0, y1 }) => Math.max(y0, y1) >= 0 && Math.min(y0, y1) <= chart.height;
  return (chart.trace.closeUp ?? chart.trace).allArrows
    .filter(
      arrow => Math.max(arrow.start, arrow.end) >= from && Math.min(arrow.start, arrow.end) <= to && isChosen(arrow),
    )
    .filter(arrow => chart.places.has(arrow.from) && chart.places.has(arrow.to))
    .map(arrow => lineOf(chart, arrow))
    .filter(isInSight);
}

function traceLine(context, { x0, y0, x1, y1 }) {
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
}

function traceHead(context, { x0, y0, x1, y1 }) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  context.beginPath();
  context.moveTo(x1, y1);
  for (const turn of [-0.4, 0.4])
    context.lineTo(x1 - HEAD_LENGTH * Math.cos(angle + turn), y1 - HEAD_LENGTH * Math.sin(angle + turn));
  context.closePath();
}

// One that goes back in time is dashed.
export function paintArrows(context, lines, { colour, width, opacity, heads }) {
  Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: width, globalAlpha: opacity });
  for (const line of lines) {
    context.setLineDash(isBackward(line.arrow) ? [5, 4] : []);
    traceLine(context, line);
    context.stroke();
    if (!heads) continue;
    context.setLineDash([]);
    traceHead(context, line);
    context.fill();
    if (width > 1) context.stroke();
  }
  context.globalAlpha = 1;
}

// The more there are, the fainter each is.
export function paintAllArrows(context, lines, rowHeight) {
  const heads = lines.length <= ARROWS_WITH_HEADS * Math.min(rowHeight / (2 * HEAD_LENGTH), 1),
    opacity = clamp(10 / Math.sqrt(lines.length), 0.18, 0.9);
  if (heads) paintArrows(context, lines, { colour: themeColour("paper"), width: 2.6, opacity: opacity * 0.7, heads });
  paintArrows(context, lines, { colour: themeColour("ink"), width: 1, opacity, heads });
}

// The path's stretches around the view in order of time, each with its timeline. Null if any are binned.
export function pathStretches({ trace, scale, places }) {
  const rows = trace.timelines.filter(row => row.path);
  if (rows.some(row => row.path.binned)) return null;
  return rows
    .flatMap(row => row.path.pieces.map(({ from, to }) => ({ row, from, to })))
    .sort((a, b) => a.from - b.from)
    .filter(
      ({ row }, index, all) =>
        places.has(row) &&
        (all[index + 1]?.from ?? Infinity) >= scale.from &&
        (all[index - 1]?.to ?? -Infinity) <= scale.to,
    );
}

export function paintPathLine(context, chart, near) {
  const { scale } = chart,
    xOf = time => clamp(scale.xOf(time), -9, scale.width + 9);
  context.beginPath();
  for (const { row, from, to } of near) for (const time of [from, to]) context.lineTo(xOf(time), chart.middleOf(row));
  const width = near.length > 100 ? 1 : 2.5;
  for (const style of [
    { strokeStyle: themeColour("paper"), lineWidth: width * 2 },
    { strokeStyle: PATH_COLOUR, lineWidth: width },
  ])
    Object.assign(context, style, { lineJoin: "round" }).stroke();
}

function distanceToLine({ x0, y0, x1, y1 }, { x, y }) {
  const dx = x1 - x0,
    dy = y1 - y0;
  const along = clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return Math.hypot(x0 + along * dx - x, y0 + along * dy - y);
}

// The nearest line, if one is in reach, and how many others are in reach too.
export function lineAt(lines, point) {
  const near = lines.filter(line => distanceToLine(line, point) <= ARROW_REACH);
  return { line: leastBy(near, line => distanceToLine(line, point)), others: near.length - 1 };
}

// Whether the arrows would take the pointer from the states on much of the chart.
export function areDense({ lines, scale, height }) {
  const covered = 2 * ARROW_REACH * sumOf(lines, ({ x0, y0, x1, y1 }) => Math.hypot(x1 - x0, y1 - y0));
  return covered > DENSE_SHARE * scale.width * height;
}
