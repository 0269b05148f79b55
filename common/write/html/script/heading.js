// What stands around the sections: the trace's name and facts, its flaws, and the list of contents.
import { byId, element, setNotes } from "./dom.js";
import { counted, formatCount, formatDuration } from "./format.js";
import { sumOf } from "./numbers.js";
import { secondsText } from "./range.js";
import { view } from "./view.js";

function factsOf(trace) {
  const { counts, report } = trace,
    arrows = sumOf(report.messages, kind => kind.count);
  return [
    counted(counts.timelines, "timeline") +
      (counts.ranks ? ` in ${counted(counts.ranks, "rank")}` : "") +
      (counts.devices ? `, ${formatCount(counts.devices)} on GPUs` : ""),
    formatDuration(trace.exactSpan) + (trace.origin ? ` from ${secondsText(trace, 0)} s` : ""),
    counted(counts.states, "state"),
    arrows && !report.unlisted_messages && counted(arrows, "arrow"),
  ];
}

// The flaws are of all that was read, so on the page of a part they are set beside that part's own count.
function showFlaws(trace) {
  const backward = trace.report.messages.filter(kind => kind.backward);
  const own = backward
    .slice(0, 10)
    .map(kind => `${formatCount(kind.backward)} of ${formatCount(kind.count)} ${kind.kind}`);
  const ownText = `Arrows of this page that end before they start: ${own.join(", ") || "none"}.`;
  const isPart = trace.windowed || /(^| )--(ranks|containers|no-links)\b/.test(trace.options ?? "");
  const flaws = trace.flaws.length || !backward.length ? trace.flaws : [ownText];
  for (const [id, lines] of [
    ["flaws", flaws],
    ["notes", trace.notes],
  ]) {
    byId(id).append(...lines.map(line => element("li", {}, line)));
    byId(`${id}-section`).hidden = !lines.length;
  }
  if (isPart && trace.flaws.length)
    setNotes("flaw-notes", ["These are of all that was read, which is more than this page shows.", ownText]);
  setNotes("footer", [
    `Written by topaje ${trace.version}.`,
    !flaws.length && "No flaws were found.",
    !trace.analysis &&
      trace.states.some(state => state.mpi) &&
      "With --analyse, this page also says who waits for whom.",
  ]);
}

export function showHeading(trace) {
  document.title = byId("title").textContent = trace.name;
  byId("command").textContent = [trace.tool, trace.options].filter(Boolean).join(" ");
  byId("comment").textContent = trace.comment.join("\n");
  view.bind(byId("exact"), "exact");
  view.watch(["exact"], () => {
    byId("facts").textContent = factsOf(trace).filter(Boolean).join(" \u00b7 ");
  });
  showFlaws(trace);
}

// Once each section has shown or hidden itself.
export function showContents() {
  byId("contents").append(
    ...[...document.querySelectorAll("section:not([hidden])")].map(section => {
      const heading = Object.assign(section.querySelector("h2"), { tabIndex: -1 });
      const onclick = () => {
        section.scrollIntoView();
        heading.focus({ preventScroll: true });
      };
      return element("button", { className: "plain", onclick }, heading.textContent);
    }),
  );
  // The bar stays at the top, and may take several lines.
  const bar = byId("contents").parentNode;
  view.watch(["width"], () => document.documentElement.style.setProperty("--contents", `${bar.offsetHeight}px`));
}
