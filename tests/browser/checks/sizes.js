// Traces that are too long or too wide to be drawn whole.
import { deepStrictEqual as same, match, ok } from "node:assert";

// The place of each label's pointer, as a fraction of the plot's height.
const labelPlaces = page =>
  page.run(() => {
    const plot = document.getElementById("plot").getBoundingClientRect();
    return [...document.querySelectorAll("#labels div")].map(label => {
      const { top, height } = label.getBoundingClientRect();
      return [label.textContent, (top + height / 2 - plot.top) / plot.height];
    });
  });

export const checks = {
  async "points each label of 260 ranks at its own row"(page) {
    await page.open("260");
    await page.choose("#arrow-kind", "No arrows");
    const places = await labelPlaces(page);
    same(places.length, 26);
    for (const [name, y] of places) same(name, `rank${Math.floor(y * 260)}`);
    await page.focus("#plot");
    same((await page.press(...Array(11).fill("ArrowDown")))[1], places[1][0]);
  },

  async "goes to a rank"(page) {
    await page.open("260");
    await page.click("#go-to");
    await page.press(..."999", "Enter");
    same(await page.text("#go-to-answer"), 'No rank or drawn timeline matches "999".');
    await page.press("Escape");
    await page.run(() => (document.getElementById("go-to").value = ""));
    await page.press(..."137", "Enter");
    const [, y] = (await labelPlaces(page)).find(([name]) => name === "rank137");
    same([await page.texts(".label.marked"), (await page.hover("#plot", 0.5, y))[1]], [["rank137"], "rank137"]);
    await page.run(() => document.getElementById("scroller").scrollTo(0, 1e6));
    await page.eventually(() => page.text("#labels div:last-child"), "rank259");
    await page.focus("#cells");
    same(await page.press("ArrowDown", "ArrowDown"), [
      "PTP: rank1 → rank259",
      "1 arrow, 9,007,199,254,740,993 bytes (8 PiB)",
    ]);
  },

  async "says what it leaves out of a wide trace"(page) {
    await page.open("1200");
    match(await page.text("#chart-notes"), /^401 of 1,200 timelines are drawn: one rank in 3, and those/);
    match(await page.text("#chart-notes"), /on a timeline that is not drawn: 799 of 1,200 arrows/);
    match(await page.text("#table-notes"), /Not listed: 200 more/);
    match(await page.text("#matrix-notes"), /Each stands for up to 3 ranks/);
    await page.focus("#cells");
    same(await page.press("ArrowDown"), [
      "PTP: rank0 to rank2 → rank1197 to rank1199",
      "3 arrows, 27,021,597,764,222,979 bytes (24 PiB)",
    ]);
    same((await page.rows("traffic"))[0][2], (1200n * (2n ** 53n + 1n)).toLocaleString("en-US"));
  },

  async "draws the ranks that a finding and the imbalance name"(page) {
    await page.open("straggler");
    await page.click("#findings button");
    same((await page.texts(".label.marked")).sort(), ["rank1", "rank701"]);
    const [, y] = (await labelPlaces(page)).find(([name]) => name === "rank1");
    await page.choose("#arrow-kind", "No arrows");
    same((await page.hover("#plot", 0.5, y)).slice(0, 2), ["MPI_Recv", "rank1"]);
    await page.follow("#balance", page.report.imbalance.in_mpi.min_on);
    same(await page.texts(".label.marked"), ["rank701"]);
    await page.choose("#arrow-kind", "All arrows");
    await page.focus("#plot");
    match((await page.press("."))[0], /^PTP: rank701 → /);
  },

  async "shows a finding's wait, and scrolls to a cause that is too far to show with it"(page) {
    const seen = () => page.texts(".label.marked, #out-of-sight button");
    await page.open("far");
    const tracks = await page.text("#tracks summary");
    await page.click("#findings button");
    same(await seen(), ["Scroll to rank1001", "rank1"]);
    same(await page.text("#tracks summary"), tracks);
    await page.click("#out-of-sight button");
    same(await seen(), ["Scroll to rank1", "rank1001"]);
    same(await page.run(() => document.activeElement.id), "plot");
  },

  async "draws the rank that causes the worst wait, though another causes more"(page) {
    await page.open("pairs");
    const [{ rank, worst }] = page.report.analysis.findings;
    same([rank, worst.cause], [301, 701]);
    await page.click("#findings button");
    same(await page.texts(".label.marked"), ["rank700", "rank701"]);
  },

  async "says how to draw a rank that is left out"(page) {
    const advice = /rank703 is not drawn on this page. Convert with --ranks 703 to draw it/;
    await page.open("straggler");
    await page.click("#go-to");
    await page.press(..."703", "Enter");
    match(await page.text("#go-to-answer"), advice);
    await page.click("#rank-filter");
    await page.press(..."703");
    await page.follow("#rank-table", "rank703");
    match(await page.text("#marked"), advice);
    await page.click("#filter");
    await page.press(..."Send");
    await page.focus(".histogram");
    match((await page.press("End")).at(-1), /on rank703, which is not drawn/);
    await page.press("Enter");
    match(await page.text("#marked"), /^Marked: a call, on rank703: 90 ns.*--ranks 703/);
  },

  async "says above the chart that the path is too long to draw"(page) {
    await page.open("turns");
    await page.click("#show-path");
    const notes = await page.run(() =>
      ["chart-notes", "plot"].map(id => document.getElementById(id).getBoundingClientRect().top),
    );
    ok(notes[0] < notes[1]);
    match(await page.text("#chart-notes"), /Zoom in to see the critical path as a line; it has 2,50\d stretches/);
    await page.drag(0.3, 0.4);
    same(await page.text("#chart-notes"), "");
  },

  async "shows each state and arrow around a finding of a long trace"(page) {
    await page.open("late");
    match(await page.text("#chart-notes"), /shares of bins.*Too many to draw/);
    await page.click("#findings button");
    same(await page.text("#chart-notes"), "");
    same(await page.hover("#plot", 0.3, 0.25), [
      "MPI_Recv",
      "rank0",
      "400 ns, from 0.05 to 0.0500004 s",
      "late sender: 350 ns",
    ]);
    await page.focus("#plot");
    same(await page.press("."), ["PTP: rank1 → rank0", "50 ns, from 0.05000035 to 0.0500004 s", "8 bytes"]);
    await page.press("-", "-");
    match(await page.text("#chart-notes"), /shares of bins.*Too many to draw/);
  },

  async "shows a long trace as shares, and still finds a call"(page) {
    const quarters = async x =>
      (await page.hover("#plot", x, 0.25))
        .slice(2)
        .map(line => line.replace(/[.\d]+ %/, share => Math.round(parseFloat(share) / 25)));
    await page.open("long");
    match(
      await page.text("#chart-notes"),
      /^In 1 of 2 rows, states are shown as shares of bins of 16.38 µs;.* Too many to draw: 40,000 messages;/,
    );
    same(
      [await quarters(0.25), await quarters(0.9)],
      [
        ["3 red", "1 blue"],
        ["3 blue", "1 red"],
      ],
    );
    await page.click("figure:last-child .histogram", 0.02, 0.5);
    match(await page.text("#marked"), /on rank0: 250 ns, from 0.1 to 0.10000025 s/);
  },
};
