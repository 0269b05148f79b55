// Pointing, clicking and dragging in the chart.
import { WHOLE_TRACE } from "./chart_controls.js";
import { areDense, lineAt } from "./chart_lines.js";
import { aboutArrow, aboutPiece } from "./chart_text.js";
import { byId, element, pointIn, styled } from "./dom.js";
import { clamp } from "./numbers.js";
import { processorOf, toggledPick } from "./pick.js";
import { rangeChanges } from "./range.js";
import { explainPoints, hideTooltip, showTooltip } from "./tooltip.js";
import { view } from "./view.js";

const CLICK_REACH = 3; // Pixels that a click may move.

export function explainLine(chart, point, line, others) {
  chart.drawMarks({ line });
  showTooltip(chart.plot, point, aboutArrow(chart.trace, line.arrow, others));
}

// `near` is what lineAt() has found, if an arrow is to be described after the state.
export function explainTime(chart, point, row, time, near = {}) {
  const { trace } = chart,
    { line, others } = near,
    piece = row.pieceAt(time);
  chart.drawMarks({ row, line, stretch: piece?.call ? { from: piece.call.start, to: piece.call.end } : piece });
  showTooltip(chart.plot, point, [
    ...aboutPiece(trace, row, time, piece),
    ...(line ? [element("hr"), ...aboutArrow(trace, line.arrow, others)] : []),
  ]);
}

// The changes of the view that pick the row's state at that time, or the longest of its bin.
export function pickChangesAt(row, time) {
  const state = row?.pieceAt(time)?.parts[0].state;
  return state?.type ? toggledPick(state, processorOf(row)) : {};
}

export class ChartPointer {
  constructor(chart) {
    const { plot } = chart;
    Object.assign(this, { chart, drag: null, dragged: false });
    plot.onpointerdown = event => {
      if (event.button === 0) this.drag = { x: this.pointOf(event).x, scale: chart.scale, moves: event.shiftKey };
    };
    plot.onclick = event => this.dragged || this.click(event);
    plot.addEventListener("wheel", event => this.turnWheel(event), { passive: false });
    explainPoints(
      plot,
      point => this.drag || this.explain(point),
      () => chart.drawMarks(),
    );
    addEventListener("pointermove", event => this.drag && this.dragTo(this.pointOf(event).x));
    addEventListener("pointerup", event => this.drag && this.dropAt(this.pointOf(event)));
    addEventListener("pointercancel", () => this.endDrag());
  }

  pointOf(event) {
    const { x, y } = pointIn(this.chart.plot, event);
    return { x: clamp(x, 0, this.chart.scale.width), y };
  }

  rowAt({ y }) {
    return this.chart.rowsInSight[Math.floor(y / this.chart.rowHeight)];
  }

  explain(point) {
    const { chart } = this,
      { line, others } = lineAt(chart.lines, point),
      row = this.rowAt(point);
    if (line && !areDense(chart)) explainLine(chart, point, line, others);
    else if (row) explainTime(chart, point, row, chart.scale.timeAt(point.x), { line, others });
  }

  // A second click takes back the pick of the first, so that the two are one step: to the whole trace.
  click(event) {
    const point = this.pointOf(event);
    if (event.detail > 1) return view.setGradually({ ...this.pickBefore, ...WHOLE_TRACE });
    this.pickBefore = { pick: view.get("pick"), on: view.get("on") };
    view.endGesture();
    return view.setGradually(pickChangesAt(this.rowAt(point), this.chart.scale.timeAt(point.x)));
  }

  turnWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { scale } = this.chart;
    view.setGradually(scale.zoomed(2 ** clamp(event.deltaY / 100, -0.5, 0.5), scale.timeAt(this.pointOf(event).x)));
  }

  dragTo(x) {
    const { drag } = this;
    hideTooltip();
    if (drag.moves) view.setGradually(drag.scale.moved((drag.x - x) / drag.scale.width));
    else
      styled(byId("selection"), { left: `${Math.min(x, drag.x)}px`, width: `${Math.abs(x - drag.x)}px` }).hidden =
        false;
  }

  endDrag() {
    this.drag = null;
    byId("selection").hidden = true;
  }

  dropAt(point) {
    const { x, scale, moves } = this.drag;
    this.endDrag();
    this.dragged = moves || Math.abs(point.x - x) > CLICK_REACH;
    if (this.dragged && !moves)
      view.set(rangeChanges(scale.trace, scale.timeAt(Math.min(point.x, x)), scale.timeAt(Math.max(point.x, x))));
  }
}
