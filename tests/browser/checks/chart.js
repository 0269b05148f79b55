// The timelines of the small trace: pointing, zooming, picking, the keys and the address.
import { deepStrictEqual as same, match, notDeepStrictEqual as differ, ok } from "node:assert";
import { numbersIn } from "../numbers.js";

const BLUE = [63, 144, 218, 255],
  ORANGE = [255, 169, 14, 255];

// The view's edges, to the nearest 10 ns.
const edges = async page => numbersIn(await page.text("#window")).map(time => Math.round(time * 1e8) * 10);
const controls = page =>
  page.run(() =>
    ["arrow-kind", "filter", "own-colours", "reset"].map(id => {
      const control = document.getElementById(id);
      return control.type === "checkbox"
        ? control.checked
        : control.type === "submit"
          ? !control.disabled
          : control.value;
    }),
  );

export const checks = {
  async "names its trace and its options"(page) {
    await page.open("small");
    same(await page.texts("#title, #facts, #command, #comment"), [
      "small.prv",
      "2 timelines in 2 ranks · 1 µs · 5 states · 3 arrows",
      `paraver2paje --ignore-errors --exclude 'it'\\''s not'`,
      "first try",
    ]);
    same(await page.run(() => document.title), "small.prv");
  },

  async "draws and explains states"(page) {
    await page.open("small");
    same(await page.texts("#labels div, #legend button"), ["rank0", "rank1", "blue", "red", "brief"]);
    same([await page.pixel("#states", 0.2, 0.25), await page.pixel("#states", 0.6, 0.25)], [ORANGE, BLUE]);
    same(await page.hover("#plot", 0.2, 0.25), ["red", "rank0", "400 ns, from 0 to 0.0000004 s"]);
    same(await page.hover("#plot", 0.9, 0.75), ["rank1", "no state"]);
    await page.click("#own-colours");
    same(await page.pixel("#states", 0.2, 0.25), [255, 0, 0, 255]);
  },

  async "describes the nearer of two arrows"(page) {
    await page.open("small");
    same((await page.hover("#plot", 0.6, 0.5)).slice(0, 3), [
      "PTP: rank0 → rank1",
      "200 ns, from 0.0000005 to 0.0000007 s",
      "2,048 bytes (2 KiB)",
    ]);
    same((await page.hover("#plot", 0.612, 0.5)).slice(2), ["7 bytes", "1 other arrow nearby: zoom in to part them."]);
    same((await page.hover("#plot", 0.775, 0.5)).at(-1), "It ends before it starts.");
    const [red, green, blue, opacity] = await page.pixel("#arrows", 0.6, 0.5);
    ok(opacity > 100 && Math.max(red, green, blue) - Math.min(red, green, blue) < 25, "an arrow has no hue");
  },

  async "zooms and moves"(page) {
    await page.open("small");
    await page.drag(0.3, 0.5);
    same(
      [await edges(page), await page.pixel("#states", 0.48, 0.25), await page.pixel("#states", 0.52, 0.25)],
      [[300, 500], ORANGE, BLUE],
    );
    await page.drag(0.8, 0.2, "Shift");
    same([await edges(page), await page.texts("#legend button")], [[420, 620], ["blue"]]);
    await page.wheel("#plot", -100, "Control");
    await page.eventually(() => edges(page), [450, 590]);
    await page.click("#reset");
    same(await page.text("#window"), "");
  },

  async "makes a picked state stand out, until Escape"(page) {
    await page.open("small");
    await page.click("#legend button:last-child");
    match(await page.text("#picked"), /^brief: 1 call, 1 ns exclusive/);
    const [red, green, , opacity] = await page.pixel("#states", 0.1005, 0.6);
    ok(red > 4 * green && opacity === 255, "1 ns of it fills its column");
    ok((await page.pixel("#states", 0.3, 0.25))[3] < 64, "the others fade");
    await page.press("Escape");
    same([await page.text("#picked"), await page.pixel("#states", 0.3, 0.25)], ["", ORANGE]);
    await page.click("#plot", 0.2, 0.25);
    same(await page.texts("#legend [aria-pressed=true]"), ["red"]);
  },

  async "gives its values to the keyboard"(page) {
    await page.open("small");
    await page.focus("#go-to");
    same((await page.press("Tab", "ArrowRight"))[0], "red");
    same(await page.press("ArrowRight"), ["blue", "rank0", "600 ns, from 0.0000004 to 0.000001 s"]);
    same(await page.press("ArrowDown", "ArrowLeft"), ["brief", "rank1", "1 ns, from 0.0000001 to 0.000000101 s"]);
    same((await page.press(".", "."))[2], "7 bytes");
    same((await page.press("+"))[2], "7 bytes");
    await page.driver.press(["ArrowRight"], "Shift");
    same(await edges(page), [380, 880]);
    await page.press("Escape");
    same(await page.text("#window"), "");
    await page.focus("#cells");
    same(await page.press("ArrowRight"), ["PTP: rank0 → rank1", "2 arrows, 2,055 bytes (2.007 KiB)"]);
    same(await page.press("ArrowDown"), ["PTP: rank1 → rank0", "1 arrow, 1 byte"]);
    await page.focus("#counter-plot");
    same(await page.press("ArrowRight", "ArrowRight"), ["At 0.0000004 s", "rank0: 50"]);
  },

  async "plots a counter under the timelines"(page) {
    await page.open("small");
    same(await page.property("#counter", "textContent"), "queue");
    same(
      [(await page.hover("#counter-plot", 0.39, 0.5))[1], (await page.hover("#counter-plot", 0.41, 0.5))[1]],
      ["rank0: 10", "rank0: 50"],
    );
    await page.drag(0.3, 0.5);
    same(
      [(await page.hover("#counter-plot", 0.45, 0.5))[1], (await page.hover("#counter-plot", 0.55, 0.5))[1]],
      ["rank0: 10", "rank0: 50"],
    );
    await page.click("#rate");
    same((await page.hover("#counter-plot", 0.2, 0.5))[1], "rank0: 100,000,000");
    differ((await page.pixel("#counter-plot", 0.3, 8 / 130))[3], 0);
  },

  async "keeps the view in the address, and the controls in step with Back"(page) {
    await page.open("small");
    await page.drag(0.3, 0.5);
    await page.choose("#arrow-kind", "No arrows");
    await page.click("#filter");
    await page.press("d");
    await page.click("#own-colours");
    const [hash, window] = [await page.run(() => location.hash), await page.text("#window")];
    for (const wanted of [
      ["none", "d", false, true],
      ["none", "", false, true],
      ["", "", false, true],
      ["", "", false, false],
    ]) {
      await page.run(() => history.back());
      await page.eventually(() => controls(page), wanted);
    }
    await page.open("small", hash);
    same(
      [await controls(page), await page.text("#window"), (await page.rows("state-table")).length],
      [["none", "d", true, true], window, 1],
    );
  },

  async "opens with an address that makes no sense"(page) {
    await page.open(
      "small",
      "#from=x&to=-9e99&rows=77-a&mark=_&about=9&top=-3&tracks=no&pick=no&kind=9&counter=no&sort-state-table=no&path=1&waits=1",
    );
    same(await page.pixel("#states", 0.2, 0.25), ORANGE);
  },

  async "draws the arrows that cross a window's edge, and says so"(page) {
    await page.open("edge");
    match(await page.text("#chart-notes"), /Across the window's edge: 2 arrows, drawn but in no table/);
    same((await page.hover("#plot", 0.02, 0.515)).slice(1, 4), [
      "200 ns, from -0.0000001 to 0.0000001 s",
      "2,048 bytes (2 KiB)",
      "It crosses the window's edge, so no table counts it.",
    ]);
    same(await page.rows("traffic"), [["PTP", "1", "1", "1"]]);
    match(
      await page.text("#flaws-section"),
      /more than this page shows\. Arrows of this page that end before they start: 1 of 1 PTP/,
    );
    ok(!(await page.text("#footer")).includes("No flaws"));
    await page.drag(0.1, 0.5);
    same(await edges(page), [630, 750]);
  },

  async "loads when nothing is selected"(page) {
    await page.open("nothing");
    await page.click("#zoom-in");
    same(await page.hover("#plot", 0.5, 0.25), ["rank0", "no state"]);
  },
};
