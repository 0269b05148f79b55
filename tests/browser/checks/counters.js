// Counters whose samples are amounts.
import { deepStrictEqual as same } from "node:assert";

const valueAt = async (page, x) => (await page.hover("#counter-plot", x, 0.5))[1];
const isAtTop = async (page, x) => (await page.pixel("#counter-plot", x, 8 / 130))[3] > 0;

export const checks = {
  async "draws each amount over its own interval, with its rate"(page) {
    await page.open("cycles");
    same(await valueAt(page, 0.05), "rank0: 200 in 100 ns, or 2G per second");
    same(await valueAt(page, 0.25), "rank0: 9,000 in 300 ns, or 30G per second");
    same(await valueAt(page, 0.7), "no value");
    same([await isAtTop(page, 0.25), await isAtTop(page, 0.5)], [true, false]);
    await page.click("#rate");
    same([await page.texts("#counter-axis div"), await isAtTop(page, 0.25)], [["0", "10G", "20G", "30G"], true]);
  },

  async "gives the true rate of an amount that began before the window"(page) {
    await page.open("late-cycles");
    same(await valueAt(page, 0.1), "rank0: 9,000 in 300 ns, or 30G per second");
  },
};
