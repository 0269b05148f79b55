// Colours, themes and narrow screens.
import { deepStrictEqual as same, ok } from "node:assert";
import { numbersIn } from "../numbers.js";
import { DESKTOP } from "../page.js";

// How linear RGB looks with normal sight, and without each kind of cone (Machado, Oliveira and Fernandes, 2009).
const SIGHTS = [
  [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
  [
    [0.152, 1.053, -0.205],
    [0.115, 0.786, 0.099],
    [-0.004, -0.048, 1.052],
  ],
  [
    [0.367, 0.861, -0.228],
    [0.28, 0.673, 0.047],
    [-0.012, 0.043, 0.969],
  ],
  [
    [1.256, -0.077, -0.179],
    [-0.078, 0.931, 0.148],
    [0.005, 0.691, 0.304],
  ],
];
const RGB_TO_RELATIVE_XYZ = [
  [0.434, 0.376, 0.19],
  [0.213, 0.715, 0.072],
  [0.018, 0.109, 0.873],
];
const LEAST_DIFFERENCE = 15; // In CIELAB, where about 2 can just be seen.

const times = (matrix, vector) =>
  matrix.map(row => row.reduce((sum, factor, index) => sum + factor * vector[index], 0));
const linear = level => (level <= 10 ? level / 255 / 12.92 : ((level / 255 + 0.055) / 1.055) ** 2.4);

function labOf(rgb, sight) {
  const seen = times(sight, rgb.map(linear)).map(level => Math.min(Math.max(level, 0), 1));
  const [x, y, z] = times(RGB_TO_RELATIVE_XYZ, seen).map(Math.cbrt);
  return [116 * y - 16, 500 * (x - y), 200 * (y - z)];
}

const lightnessOf = async (page, selector, property) =>
  labOf(
    numbersIn(await page.run((one, name) => getComputedStyle(document.querySelector(one))[name], selector, property)),
    SIGHTS[0],
  )[0];

export const checks = {
  async "tells the ten largest states apart, for colour-blind readers too"(page) {
    await page.open("halo");
    const colours = await page.run(() =>
      [...document.querySelectorAll("#legend .swatch")]
        .slice(0, 10)
        .map(each => getComputedStyle(each).backgroundColor),
    );
    same(colours.length, 10);
    for (const sight of SIGHTS) {
      const labs = colours.map(colour => labOf(numbersIn(colour), sight));
      const differences = labs.flatMap((a, index) =>
        labs.slice(0, index).map(b => Math.hypot(...a.map((level, axis) => level - b[axis]))),
      );
      ok(Math.min(...differences) >= LEAST_DIFFERENCE, `${Math.min(...differences)} under ${sight}`);
    }
  },

  async "has a dark theme"(page) {
    const isDark = async () =>
      (await lightnessOf(page, "section", "backgroundColor")) < 20 && (await lightnessOf(page, "h2", "color")) > 80;
    await page.open("halo");
    same(await isDark(), false);
    await page.choose("#theme", "Dark");
    same(await isDark(), true);
    if (!page.driver.preferDark) return;
    await page.choose("#theme", "System");
    await page.driver.preferDark(true);
    await page.eventually(isDark, true);
    await page.driver.preferDark(false);
  },

  // Firefox makes no window that narrow, so the page itself is narrowed too.
  async "fits 400 pixels"(page) {
    await page.open("halo");
    await page.driver.resize(400, 800);
    await page.run(() => (document.body.style.cssText = "width: 385px; margin: 0"));
    const overflow = () =>
      page.run(() =>
        [...document.querySelectorAll("body *")]
          .filter(
            each =>
              each.checkVisibility() &&
              !each.parentNode.closest(".scroll, .clipped") &&
              each.getBoundingClientRect().right > 385,
          )
          .map(each => each.id || each.className || each.tagName),
      );
    await page.eventually(overflow, []);
    ok((await page.property("#plot", "clientWidth")) > 250);
    await page.driver.resize(...DESKTOP);
  },
};
