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
import { byId, element, freshContext, onWidthChange, themeColour } from "./dom.js";
import { labelAt, labelledPlaces } from "./labels.js";
import { Legend } from "./legend.js";
import { WAIT_KINDS } from "./meanings.js";
import { clamp, largestOf } from "./numbers.js";
import { PALETTE_KEYS } from "./palette.js";
import { markedPlace } from "./places.js";
import { isPrinting } from "./print.js";
import { TimeScale } from "./range.js";
import { hideTooltip } from "./tooltip.js";
import { chooseCloseUp, rowOfRank } from "./trace.js";
import { shownTypes } from "./tracks.js";
import { view } from "./view.js";

const CHART_HEIGHT = 600,
  PRINTED_HEIGHT = 1040,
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
    // Paper does not scroll, so it gets all the thin rows, made thinner still if the sheet is too short.
    if (isPrinting() && this.rowHeight === THINNEST_ROW) {
      this.count = this.rows.length;
      this.rowHeight = Math.min(PRINTED_HEIGHT / this.count, THINNEST_ROW);
    }
    this.height = this.count * this.rowHeight;
    byId("all-rows").style.height = `${this.rows.length * this.rowHeight}px`;
    byId("stage").style.height = `${this.height}px`;
    byId("scroller").style.height = `${this.height}px`;
    const wanted = 16 + 7.5 * largestOf(this.rows, row => this.labelOf(row).length);
    section.style.setProperty("--labels", `${Math.round(clamp(wanted, 56, section.clientWidth / 5))}px`);
    section.style.setProperty("--scrollbar", `${byId("scroller").offsetWidth - byId("scroller").clientWidth}px`);
  }

  // The first row in sight when that place is in the middle.
  topAround(place) {
    return clamp(Math.round(place + 0.5 - this.count / 2), 0, this.rows.length - this.count);
  }

  isInSight(place) {
    return place >= this.first && place < this.first + this.count;
  }

  // Until the reader scrolls, the marked rows are in the middle, or the first of them if they are too far apart.
  scroll([one = 0, other = one]) {
    const middle = Math.abs(other - one) < this.count ? (one + other) / 2 : one,
      top = parseInt(view.get("top"), 10);
    this.first = top >= 0 ? Math.min(top, this.rows.length - this.count) : this.topAround(middle);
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
    this.offerScrolls(marked);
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

  // A button for each marked row that is out of sight.
  offerScrolls(marked) {
    const buttonFor = place => {
      const onclick = () => {
        view.set({ top: this.topAround(place) });
        this.plot.focus({ preventScroll: true });
      };
      return element("button", { onclick }, `Scroll to ${this.rows[place].timeline.name}`);
    };
    byId("out-of-sight").replaceChildren(...marked.filter(place => !this.isInSight(place)).map(buttonFor));
  }

  // However thin the rows are, a rank that a finding blames alone has a label.
  drawLabels(marked) {
    const blamed = (this.trace.analysis?.findings ?? [])
      .filter(finding => finding.causing_ranks === 1)
      .map(finding => this.places.get(rowOfRank(this.trace, finding.rank)));
    byId("labels").replaceChildren(
      ...labelledPlaces(this.first, this.count, this.rowHeight, marked, blamed).map(place => {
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
