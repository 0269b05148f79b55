// The ways from one place of the page to another: links, addresses, clicks, keys and taps.
import { deepStrictEqual as same, match, ok } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { DESKTOP } from "../page.js";

const focused = page => page.run(() => document.activeElement.id || document.activeElement.tagName);
const address = page => page.run(() => location.hash);

export const checks = {
  async "makes a link of each rank and state in each table"(page) {
    await page.open("halo");
    const names = [...page.report.ranks, ...page.report.states].map(each => each.name);
    const cells = await page.run(() =>
      [...document.querySelectorAll("td.name:not(:last-child) .clipped")].map(each => [
        each.textContent,
        each.tagName,
        each.closest(".table").id,
      ]),
    );
    const named = cells.filter(([text]) => names.includes(text));
    ok(new Set(named.map(cell => cell[2])).size >= 10);
    same(
      named.filter(([, tag]) => tag !== "BUTTON"),
      [],
    );
    await page.follow("#heaviest", "rank1");
    same([await page.texts(".label.marked"), await page.isInSight("#plot")], [["rank1"], true]);
    const [call] = (await page.rows("waits-by-call"))[0];
    await page.follow("#waits-by-call", call);
    same([await page.text("#picked strong"), await page.isInSight("#plot")], [call, true]);
  },

  async "opens a shared address at its view"(page) {
    await page.open("halo");
    await page.drag(0.3, 0.5);
    await page.open("halo", await address(page));
    same([await page.isInSight("#chart-section"), await page.isInSight("h1")], [true, false]);
    await page.choose("#measure", "Count");
    await page.click("#exact");
    await page.open("halo", await address(page));
    same([await page.isInSight("#cells"), await page.isInSight("#plot")], [true, false]);
  },

  async "finds a rank in the table, and shows the top of a table that is sorted anew"(page) {
    await page.open("260");
    ok(!(await page.text("#ranks-section")).includes("MPI"), "the trace has no MPI");
    await page.focus("#rank-table th:nth-child(2) button");
    await page.run(() => document.querySelector("#rank-table .scroll").scrollTo(0, 900));
    await page.press("Enter");
    same(
      [await page.property("#rank-table .scroll", "scrollTop"), (await page.rows("rank-table"))[0][0]],
      [0, "rank259"],
    );
    await page.click("#rank-filter");
    await page.press(..."137");
    same(
      (await page.rows("rank-table")).map(row => row[0]),
      ["rank137"],
    );
  },

  async "takes a double-click as one step, which keeps the pick"(page) {
    await page.open("small");
    await page.click("#legend button:last-child");
    await page.drag(0.3, 0.5);
    const zoomed = await address(page);
    await page.doubleClick("#plot", 0.2, 0.25);
    await page.eventually(() => address(page), "#pick=brief");
    await page.run(() => history.back());
    await page.eventually(() => address(page), zoomed);
  },

  async "lets the pointer reach the states under dense arrows"(page) {
    await page.open("dense");
    for (const x of [0.11, 0.13, 0.17]) {
      const lines = await page.hover("#plot", x, 0.07);
      same(lines.slice(0, 2), ["red", "rank0"]);
      ok(lines.includes("PTP: rank0 → rank1"));
    }
    await page.click("#plot", 0.17, 0.07);
    same(await page.text("#picked strong"), "red");
  },

  async "lists the pairs with most messages when the matrix counts them"(page) {
    await page.open("dense");
    same(
      (await page.rows("heaviest")).filter(row => row[2] === "500"),
      [],
    );
    await page.choose("#measure", "Count");
    same((await page.rows("heaviest"))[0], ["rank0", "rank1", "500", "500", "97.8 %"]);
  },

  async "keeps the cursor and the focus of the keyboard"(page) {
    await page.open("small");
    await page.focus("#plot");
    await page.press("ArrowRight", "ArrowRight");
    for (const key of ["+", "Enter", "0"]) same((await page.press(key))[0], "blue", key);
    same(await page.press("Escape"), []);
    for (const selector of ["#cells", "#counter-plot", ".histogram"]) {
      await page.focus(selector);
      ok((await page.press("ArrowRight")).length);
      same(await page.press("Escape"), [], selector);
    }
    await page.click("#zoom-in");
    await page.focus("#reset");
    await page.press("Enter");
    await sleep(100);
    same([await page.text("#window"), await focused(page)], ["", "plot"]);
    await page.click("#legend button");
    await page.focus("#picked button");
    await page.press("Enter");
    same(await focused(page), "plot");
    await page.open("260");
    await page.focus("#rank-table td.empty button");
    await page.press("Enter");
    match(await page.run(() => document.activeElement.textContent), /^rank100\d/);
    await page.focus("#more-histograms button");
    await page.press("Enter");
    same(await page.run(() => document.activeElement.className), "histogram");
  },

  async "steps to the arrow that follows the cursor"(page) {
    await page.open("dense");
    await page.focus("#plot");
    same((await page.press("ArrowRight", "ArrowRight"))[0], "blue");
    match((await page.press("."))[1], /from 0.0005 to/);
    match((await page.press(","))[1], /from 0.000498 to/);
  },

  async "gives a matrix cell and a counter to a tap"(page) {
    await page.open("small");
    await page.tap("#cells", 0.75, 0.25);
    await page.eventually(() => page.tooltip(), ["PTP: rank0 → rank1", "2 arrows, 2,055 bytes (2.007 KiB)"]);
    await page.tap("#counter-plot", 0.2, 0.5);
    await page.eventually(async () => (await page.tooltip())[1], "rank0: 10");
  },

  async "cuts a long name in its middle"(page) {
    const endsInSight = selector =>
      page.run(
        all =>
          [...document.querySelectorAll(all)].map(name => {
            const texts = document.createTreeWalker(name, NodeFilter.SHOW_TEXT),
              last = texts.lastChild(),
              letter = document.createRange();
            letter.setStart(last, last.length - 1);
            letter.setEnd(last, last.length);
            const { left, right } = letter.getBoundingClientRect(),
              box = name.getBoundingClientRect();
            return left >= box.left && right <= box.right + 1 && box.width < 6 * name.textContent.length;
          }),
        selector,
      );
    await page.open("names");
    await page.driver.resize(760, 800);
    await page.eventually(() => endsInSight("#state-table .link, #senders .label"), Array(4).fill(true));
    await page.open("kernels");
    await page.eventually(() => endsInSight("#flame .split:has(.end)"), [true]);
    await page.driver.resize(...DESKTOP);
  },

  async "keeps in sight what tells two long names apart"(page) {
    const tails = selector =>
      page.run(
        all =>
          [...document.querySelectorAll(`${all} .split > :last-child:not(.end)`)]
            .filter(tail => tail.clientWidth > 30)
            .map(tail => tail.textContent.slice(0, 4))
            .sort(),
        selector,
      );
    await page.open("kernels");
    await page.driver.resize(760, 800);
    for (const selector of ["#state-table", "#flame"]) await page.eventually(() => tails(selector), ["AllR", "Send"]);
    await page.driver.resize(...DESKTOP);
  },
};
