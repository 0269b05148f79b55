// The page on A4 paper.
import { deepStrictEqual as same, match, ok } from "node:assert";
import { Paper } from "../paper.js";

const BLUE = [63, 144, 218],
  ORANGE = [255, 169, 14];
const isNear = wanted => colour => colour.every((level, channel) => Math.abs(level - wanted[channel]) < 12);

export const checks = {
  async "prints the axis over its chart, and the legend and bars in colour, from the dark theme"(page) {
    await page.open("small");
    await page.choose("#theme", "Dark");
    const paper = await Paper.of(page),
      word = text => paper.words.find(each => each.text === text);
    const row = paper.coloursAlong(word("rank0")),
      [start, change, end] = [
        row.findIndex(isNear(ORANGE)),
        row.findLastIndex(isNear(ORANGE)),
        row.findLastIndex(isNear(BLUE)),
      ];
    const axis = paper.words.filter(each => each.sheet === 1 && each.y < word("rank0").y).slice(-24);
    const tick = axis.find(each => each.text === "0.4");
    ok(end - start > 450 && end < 585, `the chart is from ${start} to ${end}`);
    ok(Math.abs(tick.left - change) < 6, `0.4 µs is at ${tick.left}, and the state changes at ${change}`);
    const [legend, table] = paper.words.filter(each => each.text === "red");
    ok(
      paper
        .coloursAlong(legend)
        .slice(Math.floor(legend.left) - 12, legend.left)
        .some(isNear(ORANGE)),
      "the legend has its colour",
    );
    ok(paper.coloursAlong(table).slice(table.right).filter(isNear(ORANGE)).length > 5, "the table has its bar");
    const heading = paper.coloursAlong(word("Timelines"));
    ok(heading.some(colour => colour[0] < 90) && isNear([255, 255, 255])(heading[300]), "text is dark on white");
    await page.eventually(() => page.run(() => document.documentElement.dataset.theme), "dark");
  },

  async "prints the rows that a table would scroll to, and says what it leaves out"(page) {
    await page.open("260");
    const { text } = await Paper.of(page),
      ranks = text.slice(text.indexOf("Bytes received"));
    same(
      [...ranks.matchAll(/^\s*rank(\d+) /gm)].map(found => Number(found[1])),
      [...Array(100).keys()],
    );
    match(ranks, /These are the first 100 of 260 rows/);
    match(text, /These are 12 of 260 states/);
    match(text, /and 200 more/);
  },

  async "prints a table's header on each of its sheets"(page) {
    await page.open("260");
    const { words } = await Paper.of(page),
      sheetsOf = found => [...new Set(found.map(word => word.sheet))];
    const start = words.findLastIndex(word => word.text === "rank0"),
      sheets = sheetsOf(words.slice(start).filter(word => /^rank\d+$/.test(word.text)));
    ok(sheets.length > 1);
    same(sheetsOf(words.filter(word => word.text === "received")), sheets);
  },

  async "prints the names of states on few lines, and the whole table on the sheet"(page) {
    await page.open("kernels");
    const { words } = await Paper.of(page),
      table = words.slice(words.findIndex(word => word.text === "States"));
    ok(table.some(word => word.text.startsWith("ncclKernel_SendRecv_RING_SIMPLE")));
    ok(table.find(word => word.text === "Role").right < 560);
  },

  async "prints every row of a wide chart, and names the rank that is to blame"(page) {
    await page.open("far");
    const before = await page.text("#chart-notes"),
      paper = await Paper.of(page);
    match(before, /Rows 1 to 600 of/);
    ok(!paper.text.includes("are in sight"));
    const labels = paper.words.slice(paper.words.findIndex(word => word.text === "Timelines"));
    const [first, blamed] = ["rank0", "rank1001"].map(text => labels.find(word => word.text === text));
    ok(first.sheet === blamed.sheet && blamed.y - first.y > 450, `rank1001 is ${blamed.y - first.y} below rank0`);
    await page.eventually(() => page.text("#chart-notes"), before);
  },
};
