// The space-time chart: which rows are in sight, and drawing them.
import { drawTimeAxis } from "./chart_axis.js";
import {
  ARROWS_IN_VIEW,
  linesInView,
  paintAllArrows,
  paintArrows,
  paintPathLine,
  pathStretches,
} from "./chart_lines.js";
import { paintStates } from "./chart_states.js";
import { describeView } from "./chart_text.js";
import { byId, freshContext, onWidthChange, themeColour } from "./dom.js";
import { labelAt, labelledPlaces } from "./labels.js";
import { Legend } from "./legend.js";
import { WAIT_KINDS } from "./meanings.js";
import { clamp, largestOf, sumOf } from "./numbers.js";
import { PALETTE_KEYS } from "./palette.js";
import { markedPlace } from "./places.js";
import { TimeScale } from "./range.js";
import { hideTooltip } from "./tooltip.js";
import { chooseCloseUp } from "./trace.js";
import { shownTypes } from "./tracks.js";
import { view } from "./view.js";

const CHART_HEIGHT = 600,
  THINNEST_ROW = 1,
  TALL_ROW = 15,
  TALLEST_ROW = 34; // Pixels.
const CHART_KEYS = [
  "from",
  "to",
  "tall",
  "top",
  "rows",
  "mark",
  "about",
  "undrawn",
  "arrows",
  "waits",
  "path",
  "exact",
  "width",
];

export class Chart {
  constructor(trace) {
    this.trace = trace;
    this.plot = byId("plot");
    this.legend = new Legend(trace);
    byId("scroller").onscroll = () => {
      if (this.scrolledTo !== this.first) view.setGradually({ top: this.scrolledTo });
    };
    view.watch(["tracks", "role", "tall", "width"], () => this.layOut());
    view.watch([...PALETTE_KEYS, ...CHART_KEYS], () => this.draw());
    onWidthChange(byId("chart-section"), () => view.refresh("width"));
  }

  // Whether any timeline has "waits", or a "path".
  has(role) {
    return this.trace.timelines.some(row => row[role]);
  }

  // A timeline that is hidden lends its arrows, its waits and its name to its first side track.
  standsForTimeline(row) {
    return this.places.get(row.timeline) === this.places.get(row);
  }

  labelOf(row) {
    return this.standsForTimeline(row) || this.rowHeight < TALL_ROW - 1 ? row.timeline.name : row.type;
  }

  middleOf(row) {
    return (this.places.get(row) - this.first + 0.5) * this.rowHeight;
  }

  get scrolledTo() {
    return Math.round(byId("scroller").scrollTop / this.rowHeight);
  }

  layOut() {
    const types = shownTypes(this.trace),
      section = byId("chart-section");
    this.rows = this.trace.rows.filter(row => types.has(row.type));
    this.places = new Map(this.rows.map((row, place) => [row, place]));
    for (const row of this.rows)
      if (!this.places.has(row.timeline)) this.places.set(row.timeline, this.places.get(row));
    const fitting = clamp(Math.floor(CHART_HEIGHT / this.rows.length), THINNEST_ROW, TALLEST_ROW);
    byId("tall").parentNode.hidden = fitting >= TALL_ROW;
    this.rowHeight = view.has("tall") ? Math.max(fitting, TALL_ROW) : fitting;
    this.count = Math.min(this.rows.length, Math.floor(CHART_HEIGHT / this.rowHeight));
    this.height = this.count * this.rowHeight;
    byId("all-rows").style.height = `${this.rows.length * this.rowHeight}px`;
    byId("stage").style.height = `${this.height}px`;
    byId("scroller").style.height = `${this.height}px`;
    const wanted = 16 + 7.5 * largestOf(this.rows, row => this.labelOf(row).length);
    section.style.setProperty("--labels", `${Math.round(clamp(wanted, 56, section.clientWidth / 5))}px`);
    section.style.setProperty("--scrollbar", `${byId("scroller").offsetWidth - byId("scroller").clientWidth}px`);
  }

  // Until the reader scrolls, the marked rows are in the middle.
  scroll(marked) {
    const middle = sumOf(marked, place => place) / (marked.length || 1),
      top = parseInt(view.get("top"), 10);
    this.first = clamp(top >= 0 ? top : Math.round(middle - this.count / 2), 0, this.rows.length - this.count);
    this.rowsInSight = this.rows.slice(this.first, this.first + this.count);
    if (this.scrolledTo !== this.first) byId("scroller").scrollTop = this.first * this.rowHeight;
  }

  draw() {
    this.scale = new TimeScale(this.trace, this.plot.clientWidth);
    chooseCloseUp(this.trace, this.scale);
    this.place = markedPlace(this.trace);
    this.finding = this.trace.analysis?.findings[view.get("about") - 1];
    const marked = this.place.rows.filter(row => this.places.has(row)).map(row => this.places.get(row));
    hideTooltip();
    this.scroll(marked);
    this.legend.show(paintStates(this));
    this.drawLines();
    this.drawMarks();
    this.drawLabels(marked);
    drawTimeAxis(this.scale);
    describeView(this);
  }

  drawLines() {
    const context = freshContext(byId("arrows"), this.scale.width, this.height),
      lines = linesInView(this);
    this.crowd = lines.length > ARROWS_IN_VIEW ? lines.length : 0;
    this.lines = this.crowd ? [] : lines;
    paintAllArrows(context, this.lines, this.rowHeight);
    context.setLineDash([]);
    this.path = view.has("path") ? pathStretches(this) : [];
    if (this.path?.length <= ARROWS_IN_VIEW) paintPathLine(context, this, this.path);
  }

  drawLabels(marked) {
    byId("labels").replaceChildren(
      ...labelledPlaces(this.first, this.count, this.rowHeight, marked).map(place => {
        const row = this.rows[place],
          style = marked.includes(place) ? "marked" : this.standsForTimeline(row) ? "" : "side";
        return Object.assign(labelAt(this.labelOf(row), "top", this.middleOf(row), style), { title: row.fullName });
      }),
    );
  }

  // Without a row, the outline is around all rows.
  outline(context, row, { from, to }, colour, width) {
    const [left, right] = [from, to].map(time => clamp(this.scale.xOf(time), -9, this.scale.width + 9));
    const height = Math.max((row ? this.rowHeight : this.height) - 2, 4),
      box = [left, (row ? this.middleOf(row) : this.height / 2) - height / 2, Math.max(right - left, 1), height];
    Object.assign(context, { strokeStyle: themeColour("paper"), lineWidth: width + 2 }).strokeRect(...box);
    Object.assign(context, { strokeStyle: themeColour(colour), lineWidth: width }).strokeRect(...box);
  }

  // The marked place, and what is pointed at: a `line`, or a `row` and a `stretch` of it.
  drawMarks(pointed = {}) {
    const context = freshContext(byId("marks"), this.scale.width, this.height),
      {
        rows: [row],
        stretch,
      } = this.place;
    if (stretch && this.finding && !(this.finding.kind in WAIT_KINDS)) this.outline(context, null, stretch, "ink", 2);
    else if (this.places.has(row)) this.outline(context, row, stretch ?? this.scale, "ink", 2);
    if (pointed.stretch) this.outline(context, pointed.row, pointed.stretch, "ink", 1);
    if (!pointed.line) return;
    for (const [colour, width] of [
      ["paper", 5],
      ["ink", 2.5],
    ])
      paintArrows(context, [pointed.line], { colour: themeColour(colour), width, opacity: 1, heads: true });
  }
}
