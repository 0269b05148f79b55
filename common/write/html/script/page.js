// Where the page starts.
import { showAccount } from "./account.js";
import { Chart } from "./chart.js";
import { bindChartControls } from "./chart_controls.js";
import { ChartKeys } from "./chart_keys.js";
import { ChartPointer } from "./chart_pointer.js";
import { showCodelets } from "./codelets.js";
import { showComparison } from "./comparison.js";
import { CounterPlot } from "./counters.js";
import { byId } from "./dom.js";
import { showEfficiency } from "./efficiency.js";
import { showFindings } from "./findings.js";
import { showFlameGraph } from "./flame.js";
import { showContents, showHeading } from "./heading.js";
import { showMessages } from "./messages.js";
import { learnNames } from "./names.js";
import { keepColours } from "./palette.js";
import { showRanks } from "./ranks.js";
import { bindRoleMenu } from "./roles.js";
import { showScaling } from "./scaling.js";
import { showStates } from "./states.js";
import { loadTrace } from "./trace.js";
import { view } from "./view.js";
import { showPath, showWaits } from "./waits.js";

function showChart(trace) {
  const chart = new Chart(trace);
  bindChartControls(chart);
  new ChartPointer(chart);
  new ChartKeys(chart);
  if (trace.counters.length) new CounterPlot(chart);
}

function showPage(trace) {
  const { report, analysis } = trace;
  learnNames([...trace.timelines, ...report.states, ...report.call_paths].map(each => each.name));
  bindRoleMenu(trace);
  keepColours(trace);
  showHeading(trace);
  showChart(trace);
  if (analysis) for (const show of [showAccount, showFindings]) show(trace);
  if (analysis?.time) showEfficiency(trace);
  if (analysis?.run_time) showWaits(trace);
  if (analysis?.run_time || analysis?.critical_path) showPath(trace);
  showCodelets(trace);
  if (report.scaling) showScaling(trace);
  if (report.comparison) showComparison(trace);
  if (report.states.length) showStates(trace);
  showFlameGraph(trace);
  if (report.messages.length || report.collectives.length) showMessages(trace);
  if (report.ranks.length > 1) showRanks(trace);
  showContents();
  view.latestPlace(byId("chart-section"))?.scrollIntoView();
}

addEventListener("DOMContentLoaded", () => showPage(loadTrace(byId("data").textContent)));
