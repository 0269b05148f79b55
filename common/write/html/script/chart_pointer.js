// Pointing, clicking and dragging in the chart.
import { WHOLE_TRACE } from "./chart_controls.js";
import { lineAt } from "./chart_lines.js";
import { aboutArrow, aboutPiece } from "./chart_text.js";
import { byId, pointIn, styled } from "./dom.js";
import { clamp } from "./numbers.js";
import { togglePick } from "./palette.js";
import { rangeChanges } from "./range.js";
import { hideOnLeaving, hideTooltip, showTooltip } from "./tooltip.js";
import { view } from "./view.js";

const CLICK_REACH = 3; // Pixels that a click may move.

export function explainLine(chart, point, line, others) {
  chart.drawMarks({ line });
  showTooltip(chart.plot, point, aboutArrow(chart.trace, line.arrow, others));
}

export function explainTime(chart, point, row, time) {
  const piece = row.pieceAt(time);
  chart.drawMarks({ row, stretch: piece?.call ? { from: piece.call.start, to: piece.call.end } : piece });
  showTooltip(chart.plot, point, aboutPiece(chart.trace, row, time, piece));
}

// Picks the row's state at that time, or the longest of its bin.
export function pickAt(row, time) {
  const state = row?.pieceAt(time)?.parts[0].state;
  if (state?.type) togglePick(state);
}

export class ChartPointer {
  constructor(chart) {
    const { plot } = chart;
    Object.assign(this, { chart, drag: null });
    plot.onpointerdown = event => {
      if (event.button === 0) this.drag = { x: this.pointOf(event).x, scale: chart.scale, moves: event.shiftKey };
    };
    plot.onpointermove = event => this.drag || this.explain(this.pointOf(event));
    plot.ondblclick = () => view.set(WHOLE_TRACE);
    plot.addEventListener("wheel", event => this.turnWheel(event), { passive: false });
    hideOnLeaving(plot, () => chart.drawMarks());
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
    if (line) explainLine(chart, point, line, others);
    else if (row) explainTime(chart, point, row, chart.scale.timeAt(point.x));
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
    if (moves) return;
    if (Math.abs(point.x - x) > CLICK_REACH) {
      view.set(rangeChanges(scale.trace, scale.timeAt(Math.min(point.x, x)), scale.timeAt(Math.max(point.x, x))));
      return;
    }
    if (!lineAt(this.chart.lines, point).line) pickAt(this.rowAt(point), scale.timeAt(point.x));
    this.explain(point);
  }
}
