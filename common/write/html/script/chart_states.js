// The chart's picture of the states. A pick, a role, the waits and the critical path stand out against faded states.
import { byId } from "./dom.js";
import { Layer } from "./paint.js";
import { isPickedOn, pickedState, processorOf } from "./pick.js";
import { hasChosenRole } from "./roles.js";
import { view } from "./view.js";

const opaque = state => [...(state.rgb ?? [0, 0, 0]), 1];
const faded = state => [128, 136, 150, 0.1 + 0.06 * (state.code % 3)];
const byRole = (state, on) => (hasChosenRole(state, on) ? opaque : faded)(state);

// A row that is thinner than a pixel gets a whole one, and the picture is then shown smaller.
const paintedRowHeight = chart => Math.ceil(chart.rowHeight);

// Paints the row that `rowFor` gives for each one in sight, if it gives any.
function paintLayer(chart, colourOf, rowFor, picked) {
  const { width, height } = byId("states"),
    { scale, trace } = chart,
    rowHeight = paintedRowHeight(chart);
  const layer = new Layer(width, height, trace.byCode.length),
    coloursOn = on => trace.byCode.map(state => colourOf(state, on));
  const tables = { cpu: coloursOn("cpu"), gpu: coloursOn("gpu") };
  const gap = Math.floor(Math.min(rowHeight / 6, 4));
  chart.rowsInSight.forEach((row, index) => {
    const painted = rowFor(row);
    if (painted)
      layer.paint(painted, scale, {
        top: index * rowHeight + (gap >> 1),
        height: rowHeight - gap,
        colours: tables[processorOf(row)],
        stressed: isPickedOn(row) && picked,
      });
  });
  return layer;
}

// The path has its own colour where it runs outside any state, and beside the waits, whose colours states have too.
function paintPath(chart, derived) {
  const canvas = paintLayer(chart, opaque, derived("path")).toCanvas(),
    context = canvas.getContext("2d");
  if (view.has("waits")) return canvas;
  context.globalCompositeOperation = "source-atop";
  context.drawImage(paintLayer(chart, opaque, row => derived("path")(row) && row).toCanvas(), 0, 0);
  return canvas;
}

// Returns the codes of the states that the picture has.
export function paintStates(chart) {
  const canvas = byId("states"),
    context = canvas.getContext("2d"),
    picked = pickedState(chart.trace);
  const derived = role => row => chart.standsForTimeline(row) && row.timeline[role];
  const [waits, path] = ["waits", "path"].map(role => view.has(role) && chart.has(role));
  canvas.width = Math.max(Math.round(chart.scale.width * Math.min(devicePixelRatio, 2)), 1);
  canvas.height = Math.max(chart.count * paintedRowHeight(chart), 1);
  const states = paintLayer(chart, picked || waits || path ? faded : byRole, row => row, picked);
  context.putImageData(states.image, 0, 0);
  if (path) context.drawImage(paintPath(chart, derived), 0, 0);
  if (!waits) return new Set([...states.shown].filter(code => hasChosenRole(chart.trace.byCode[code])));
  const layer = paintLayer(chart, opaque, derived("waits"));
  context.drawImage(layer.toCanvas(), 0, 0);
  return layer.shown;
}
