// The flame graph.
import { deepStrictEqual as same, match, ok } from "node:assert";
import { Paper } from "../paper.js";

// The name, the figure, the left edge and the width of the first frames. The last two are percentages.
const framesOf = (page, count) =>
  page.run(wanted => {
    const plot = document.getElementById("flame").getBoundingClientRect();
    return [...document.querySelectorAll("#flame .frame")].slice(0, wanted).map(frame => {
      const { left, width } = frame.getBoundingClientRect();
      const percent = pixels => Math.round((100 * pixels) / plot.width);
      return [frame.firstChild.textContent, frame.lastChild.textContent, percent(left - plot.left), percent(width)];
    });
  }, count);

const nthFrame = place => `#flame .frame:nth-child(${place})`;

export const checks = {
  async "draws a flame graph, whose frames are as wide as their time"(page) {
    await page.open("flame");
    same(await framesOf(page, 5), [
      ["All call paths", "1,000 s", 0, 100],
      ["main", "1,000 s", 0, 100],
      ["solve", "600 s", 0, 60],
      ["MPI_Recv", "100 s", 0, 10],
      ["<b>f", "200 s", 60, 20],
    ]);
    same(await page.hover(nthFrame(3), 0.5, 0.5), [
      "solve",
      "600 s inclusive, 60.0 % of all paths",
      "500 s exclusive, in 1 call",
    ]);
    same(await page.hover(nthFrame(3), 1.5, 0.5), []);
    match(await page.text("#flame-notes"), /too thin to draw.*lie deeper/);
    await page.open("small");
    same(await page.texts("#flame-section"), []);
  },

  async "zooms the flame graph on a click, and keeps that in the address"(page) {
    await page.open("flame");
    await page.click(nthFrame(3));
    const zoomed = [
      ["All call paths", "1,000 s", 0, 100],
      ["main", "1,000 s", 0, 100],
      ["solve", "600 s", 0, 100],
      ["MPI_Recv", "100 s", 0, 17],
    ];
    same(await framesOf(page, 9), zoomed);
    await page.open("flame", await page.run(() => location.hash));
    same(await framesOf(page, 9), zoomed);
    ok(await page.isInSight("#flame"));
    await page.click("#flame-reset");
    same((await framesOf(page, 3))[2], ["solve", "600 s", 0, 60]);
    await page.open("flame", "#frame=length");
    same((await framesOf(page, 3))[2], ["solve", "600 s", 0, 60]);
  },

  async "walks and zooms the flame graph by keyboard, down to its deepest frame"(page) {
    await page.open("flame");
    await page.focus("#flame");
    same((await page.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown"))[0], "MPI_Recv");
    same((await page.press("ArrowUp", "ArrowRight", "ArrowRight"))[0], "<b>f");
    await page.press(...Array(40).fill("ArrowDown"), "Enter");
    match(await page.text("#flame-notes"), /^The path has 29 more frames at its top\.$/);
    same((await page.press(...Array(20).fill("ArrowDown")))[2], "200 s exclusive, in 1 call");
    await page.press("-");
    match(await page.text("#flame-notes"), /28 more frames/);
    await page.press("0");
    same((await framesOf(page, 3))[2], ["solve", "600 s", 0, 60]);
  },

  async "shows in the flame graph what grew"(page) {
    await page.open("grown");
    same(
      (await framesOf(page, 4)).map(frame => frame[1]),
      ["0.0 %", "0.0 %", "+50.0 %", "0.0 %"],
    );
    same(
      (await page.hover(nthFrame(3), 0.5, 0.5))[3],
      "Since the baseline: +200 s inclusive (+50.0 %), +200 s exclusive",
    );
    await page.open("pathless");
    match(await page.text("#flame-notes"), /baseline is a report without call paths/);
  },

  async "compares frames per rank when the runs differ in ranks"(page) {
    await page.open("fewer");
    same(
      (await framesOf(page, 3)).map(frame => frame[1]),
      ["0.0 %", "0.0 %", "+50.0 %"],
    );
    match(await page.run(one => document.querySelector(one).style.cssText, nthFrame(3)), /--bad/);
    same(
      (await page.hover(nthFrame(3), 0.5, 0.5))[3],
      "Since the baseline, per rank: +150 ns inclusive (+50.0 %), +150 ns exclusive",
    );
    match(await page.text("#flame-notes"), /more time per rank/);
  },

  async "says how much of the time the flame graph holds"(page) {
    await page.open("fewer");
    same(await page.text("#flame-scope"), "The graph holds 25.0 % of the timelines' time; the rest is on no path.");
    await page.open("only-calls");
    match(await page.text("#flame-scope"), /^The graph holds .* Only MPI calls are timed/);
    await page.open("flame");
    same(await page.text("#flame-scope"), "");
  },

  async "prints the flame graph, with what grew in red"(page) {
    await page.open("grown");
    const paper = await Paper.of(page),
      root = paper.words.findIndex((word, at) => word.text === "All" && paper.words[at + 1].text === "call");
    const rednessAt = text => {
      const word = paper.words.slice(root).find(each => each.text === text);
      const [red, , blue] = paper.coloursAlong(word)[Math.round(word.left) + 150];
      return red - blue;
    };
    ok(rednessAt("solve") > 25, `solve is ${rednessAt("solve")} more red than blue`);
    ok(rednessAt("main") < 5, `main is ${rednessAt("main")} more red than blue`);
  },
};
