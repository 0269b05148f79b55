// The flame graph. Each frame lies under its caller, and is as wide as its inclusive time.
import { ranksDiffer } from "./comparison.js";
import { byId, clipped, element, onKeys, percentOf, setNotes, styled } from "./dom.js";
import { counted, formatCount, formatDuration, formatPercent, nanosecondsOf, withSign } from "./format.js";
import { largestOf, leastBy, sumOf } from "./numbers.js";
import { explainPoints, hideTooltip, showTooltip } from "./tooltip.js";
import { view } from "./view.js";

const FRAME_HEIGHT = 20; // Pixels.
const THINNEST_FRAME = 0.001, // As a share of the width.
  THINNEST_LABEL = 0.02;
const NEARLY_ALL = 0.99;
const CALLERS_SHOWN = 6, // Above the frame that fills the width.
  LEVELS_SHOWN = 36; // Below it. Together they fit on a sheet of paper.

// Returns the frames in the order of the report's call paths, and a root that holds them all. Times are BigInts.
// A frame's `before` and `now` are what is compared: its times, for each rank if the runs differ in their ranks.
function loadFrames({ report, statesByName, others }) {
  const perRank = Boolean(report.comparison) && ranksDiffer(report.comparison),
    ranks = perRank ? report.comparison.ranks : { baseline: 1, current: 1 };
  // Rounded up, so that no time becomes none.
  const timesOf = ({ inclusive, exclusive }, among = 1) => {
    const shareOf = seconds => (nanosecondsOf(seconds) + BigInt(among) - 1n) / BigInt(among);
    return { inclusive: shareOf(inclusive), exclusive: shareOf(exclusive) };
  };
  const load = (path, index) => ({
    ...timesOf(path),
    index,
    name: path.name,
    count: Number(path.count),
    colour: ((path.count && statesByName.get(path.name)?.[0]) || others).colour,
    before: path.baseline && timesOf(path.baseline, ranks.baseline),
    now: timesOf(path, ranks.current),
    children: [],
  });
  const root = load({ ...report.all_paths, name: "All call paths", count: 0 }, null),
    frames = report.call_paths.map(load);
  for (const frame of frames) {
    frame.parent = frames[report.call_paths[frame.index].parent] ?? root;
    frame.parent.children.push(frame);
  }
  return { root, frames, perRank };
}

function growthText({ now: { inclusive }, before }) {
  if (!before.inclusive) return "new";
  return withSign(Number(inclusive - before.inclusive) / Number(before.inclusive), formatPercent);
}

// The colour is deepest for a frame whose time has doubled or halved.
function growthColour({ now: { inclusive }, before }) {
  const growth = Number(inclusive - before.inclusive) / (Math.max(Number(inclusive), Number(before.inclusive)) || 1);
  const depth = Math.min(2 * Math.abs(growth), 1);
  return `color-mix(in srgb, var(--${growth > 0 ? "bad" : "accent"}) ${percentOf(depth)}, var(--edge))`;
}

class FlameGraph {
  constructor(trace) {
    Object.assign(this, loadFrames(trace), { plot: byId("flame"), unlisted: Number(trace.report.unlisted_paths) });
    this.lacksBaseline = trace.report.comparison && !this.root.before;
    this.bind();
    view.locate("frame", byId("flame-section"));
    view.watch(["frame", "exact"], () => this.draw());
  }

  bind() {
    const go = choose => () => this.point(this.pointed ? choose(this.pointed) : this.zoomed);
    explainPoints(
      this.plot,
      point => this.pointAt(point),
      () => this.boxes.get(this.pointed)?.element.classList.remove("pointed"),
    );
    this.plot.addEventListener("click", () => this.zoom(this.pointed));
    byId("flame-reset").onclick = () => this.zoom(this.root);
    onKeys(this.plot, {
      ArrowLeft: go(frame => this.beside(frame, -1)),
      ArrowRight: go(frame => this.beside(frame, 1)),
      ArrowUp: go(frame => this.drawnCaller(frame)),
      ArrowDown: go(frame => this.drawnCallee(frame)),
      Enter: () => this.zoom(this.pointed),
      "-": () => this.zoom(this.zoomed.parent),
      0: () => this.zoom(this.root),
    });
  }

  zoom(frame) {
    if (!frame || frame === this.zoomed) return;
    view.set({ frame: frame.index });
    this.point(frame);
  }

  // Gives a box to the frame and to those below it that are wide enough to see.
  place(frame, left, width, level, levelsLeft) {
    this.boxes.set(frame, { left, width, level });
    for (const child of frame.children) {
      const childWidth = Number(child.inclusive) / Number(this.zoomed.inclusive);
      if (childWidth >= THINNEST_FRAME && levelsLeft) this.place(child, left, childWidth, level + 1, levelsLeft - 1);
      else if (child.inclusive) this.leftOut.add(levelsLeft ? "thin" : "deep");
      left += childWidth;
    }
  }

  draw() {
    const chosen = this.frames[view.get("frame")],
      callers = [];
    this.zoomed = chosen?.inclusive ? chosen : this.root;
    for (let frame = this.zoomed.parent; frame; frame = frame.parent) callers.push(frame);
    const shown = callers.filter((frame, distance) => distance < CALLERS_SHOWN || frame === this.root).reverse();
    this.boxes = new Map(shown.map((frame, level) => [frame, { left: 0, width: 1, level, isCaller: true }]));
    this.leftOut = new Set();
    this.place(this.zoomed, 0, 1, shown.length, LEVELS_SHOWN);
    for (const [frame, box] of this.boxes) box.element = this.elementOf(frame, box);
    this.plot.replaceChildren(...[...this.boxes.values()].map(box => box.element));
    this.plot.style.height = `${FRAME_HEIGHT * (1 + largestOf([...this.boxes.values()], box => box.level))}px`;
    if (!this.boxes.has(this.pointed)) this.pointed = undefined;
    byId("flame-reset").ariaDisabled = this.zoomed === this.root;
    this.writeNotes(callers.length - shown.length);
  }

  elementOf(frame, { left, width, level, isCaller }) {
    const figure = frame.before ? growthText(frame) : formatDuration(frame.inclusive);
    const made = element(
      "div",
      { className: isCaller ? "frame caller" : "frame" },
      ...(width < THINNEST_LABEL
        ? []
        : [Object.assign(clipped(frame.name), { title: "" }), element("small", {}, figure)]),
    );
    made.style.setProperty("--colour", frame.before ? growthColour(frame) : frame.colour);
    return styled(made, { left: percentOf(left), width: percentOf(width), top: `${FRAME_HEIGHT * level}px` });
  }

  writeNotes(hiddenCallers) {
    setNotes("flame-notes", [
      this.root.before &&
        `Red frames take more time${this.perRank ? " per rank" : ""} than in the baseline, and blue ones less.`,
      this.lacksBaseline && "The baseline is a report without call paths; save it again to see what grew.",
      hiddenCallers > 0 && `The path has ${counted(hiddenCallers, "more frame")} at its top.`,
      this.leftOut.has("thin") && "Some frames are too thin to draw until you zoom in.",
      this.leftOut.has("deep") && "Zoom in to see the frames that lie deeper.",
      this.unlisted > 0 &&
        `The page lacks the ${formatCount(this.unlisted)} paths with the least time; --format folded has them all.`,
    ]);
  }

  drawnAt(level) {
    return [...this.boxes].filter(([, box]) => box.level === level).map(([frame]) => frame);
  }

  beside(frame, step) {
    const row = this.drawnAt(this.boxes.get(frame).level);
    return row[row.indexOf(frame) + step] ?? frame;
  }

  drawnCaller(frame) {
    return this.boxes.has(frame.parent) ? frame.parent : this.root;
  }

  drawnCallee(frame) {
    const { level, isCaller } = this.boxes.get(frame);
    return this.drawnAt(level + 1).find(below => isCaller || below.parent === frame) ?? frame;
  }

  // The nearest frame of the row counts, since one may be thin.
  pointAt({ x, y }) {
    const distanceTo = frame => {
      const { left, width } = this.boxes.get(frame);
      return Math.abs(x - (left + width / 2) * this.plot.clientWidth) - (width / 2) * this.plot.clientWidth;
    };
    const nearest = leastBy(this.drawnAt(Math.floor(y / FRAME_HEIGHT)), distanceTo);
    this.point(nearest && distanceTo(nearest) < 3 ? nearest : undefined);
  }

  point(frame) {
    this.boxes.get(this.pointed)?.element.classList.remove("pointed");
    this.pointed = frame;
    if (!frame) return hideTooltip();
    const { left, width, level, element: drawn } = this.boxes.get(frame),
      { inclusive, exclusive, before, now, count } = frame;
    const change = key => withSign(now[key] - before[key], formatDuration);
    drawn.classList.add("pointed");
    return showTooltip(this.plot, { x: (left + width / 2) * this.plot.clientWidth, y: FRAME_HEIGHT * (level + 0.5) }, [
      frame.name,
      `${formatDuration(inclusive)} inclusive, ${formatPercent(Number(inclusive) / Number(this.root.inclusive))} of all paths`,
      count > 0 && `${formatDuration(exclusive)} exclusive, in ${counted(count, "call")}`,
      before &&
        (before.inclusive
          ? `Since the baseline${this.perRank ? ", per rank" : ""}: ${change("inclusive")} inclusive (${growthText(frame)}), ${change("exclusive")} exclusive`
          : "The baseline has no time on this path."),
    ]);
  }
}

// The lifetime of the timelines that give frames, in seconds. Where side tracks give them, the longest type stands in.
function timeOfTimelines({ timelines, statesByName, report: { state_types: types, call_paths: paths } }) {
  const workers = timelines.filter(row => row.worker),
    ofTimelines = new Set((workers.length ? workers : timelines).map(row => row.type)),
    ofFrames = new Set(paths.flatMap(path => statesByName.get(path.name) ?? []).map(state => state.type));
  const own = types.filter(({ name }) => ofTimelines.has(name) && ofFrames.has(name));
  return sumOf(own, type => type.seconds) || largestOf(types, type => type.seconds);
}

function notesOnScope(trace) {
  const { call_paths: paths, all_paths: all } = trace.report,
    share = all.inclusive / timeOfTimelines(trace);
  const isCall = path => trace.statesByName.get(path.name)?.some(state => state.mpi);
  return [
    share < NEARLY_ALL && `The graph holds ${formatPercent(share)} of the timelines' time; the rest is on no path.`,
    paths.every(path => !Number(path.count) || isCall(path)) &&
      "Only MPI calls are timed, so a function is as wide as the MPI calls that it makes.",
  ];
}

// Without nesting, the graph would only repeat the table of states.
export function showFlameGraph(trace) {
  const { call_paths: paths, all_paths: all } = trace.report;
  if (!Number(all.inclusive) || paths.every(path => path.parent === null)) return;
  byId("flame-section").hidden = false;
  view.watch(["exact"], () => setNotes("flame-scope", notesOnScope(trace)));
  new FlameGraph(trace);
}
