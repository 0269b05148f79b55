// What the checks do with a page. A place in an element is given as fractions of its width and its height.
// A driver has start(), stop(), open(url), evaluate(expression), resize(width, height), screenshot(), printToA4(),
// mouse(steps, modifier), tap(point) and press(keys, modifier). The last three make the events of real devices.
import { deepStrictEqual, ok } from "node:assert";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isDeepStrictEqual } from "node:util";

const PATIENCE = 30000; // Milliseconds.
export const DESKTOP = [1200, 900];

// Goes back to the view that the page opens on, without the cost of loading it again.
function resetView() {
  document.activeElement.blur();
  history.pushState(null, "", location.pathname);
  dispatchEvent(new PopStateEvent("popstate"));
}

function collectErrors() {
  document.documentElement.dataset.errors = "";
  addEventListener("error", event => (document.documentElement.dataset.errors += event.error?.stack ?? event.message));
  return document.querySelector("#contents button") !== null;
}

// After a scroll, the mouse hits what was there before until a frame has been drawn. With that frame, Firefox may
// scroll back to a field that has just been typed in, so the scroll is repeated until it has held.
async function pointsIn(selector, places) {
  const target = document.querySelector(selector);
  if (!target.checkVisibility()) throw new Error(`${selector} is hidden`);
  for (;;) {
    const { top, bottom } = target.getBoundingClientRect();
    if (top < 60 || bottom > innerHeight || target.closest(".scroll, #legend"))
      target.scrollIntoView({ block: "center" });
    if (document.body.dataset.scrolled === String(scrollY)) break;
    document.body.dataset.scrolled = scrollY;
    await new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)));
    if (document.body.dataset.scrolled === String(scrollY)) break;
    delete document.body.dataset.scrolled;
  }
  const box = target.getBoundingClientRect();
  return places.map(([x, y]) => ({ x: Math.round(box.left + x * box.width), y: Math.round(box.top + y * box.height) }));
}

export class Page {
  constructor(driver) {
    this.driver = driver;
  }

  // Runs the function in the page.
  run(action, ...args) {
    return this.driver.evaluate(`(${action})(...${JSON.stringify(args)})`);
  }

  // Opens NAME.html of the working folder. With a `hash`, it is loaded anew, as by one who was sent the address.
  async open(name, hash) {
    if (name === this.name && hash === undefined) return this.run(resetView);
    if (this.name) await this.expectNoErrors();
    if (name === this.name) await this.driver.open("about:blank");
    this.name = name;
    await this.driver.open(pathToFileURL(`${name}.html`) + (hash ?? ""));
    return ok(await this.run(collectErrors), `the script of ${name}.html has not reached its end`);
  }

  // NAME.json, which --format json wrote in the same run as the open page.
  get report() {
    return JSON.parse(readFileSync(`${this.name}.json`, "utf8"));
  }

  async expectNoErrors() {
    const found = await this.run(() => [
      document.documentElement.dataset.errors,
      performance.getEntriesByType("resource").length,
    ]);
    deepStrictEqual(found, ["", 0]);
  }

  // For what follows an event only after a while.
  async eventually(read, wanted) {
    for (const start = Date.now(); Date.now() - start < PATIENCE; await sleep(50))
      if (isDeepStrictEqual(await read(), wanted)) return;
    deepStrictEqual(await read(), wanted);
  }

  // Of the elements that can be seen.
  texts(selector) {
    return this.run(
      all => [...document.querySelectorAll(all)].filter(each => each.checkVisibility()).map(each => each.textContent),
      selector,
    );
  }

  async text(selector) {
    return (await this.texts(selector)).join("|");
  }

  property(selector, name) {
    return this.run((one, key) => document.querySelector(one)[key], selector, name);
  }

  // The texts of each row's cells, without the columns that are pictures.
  rows(id) {
    return this.run(
      table =>
        [...document.querySelectorAll(`#${table} tbody tr`)].map(row =>
          [...row.querySelectorAll("td:not(.drawn)")].map(cell => cell.textContent),
        ),
      id,
    );
  }

  // Red, green, blue and opacity.
  pixel(selector, x, y) {
    return this.run(
      (one, across, down) => {
        const canvas = document.querySelector(one);
        return [...canvas.getContext("2d").getImageData(across * canvas.width, down * canvas.height, 1, 1).data];
      },
      selector,
      x,
      y,
    );
  }

  tooltip() {
    return this.texts("#tooltip div");
  }

  // The pointer comes from nearby, since a move to where it already is makes no event.
  async hover(selector, x, y) {
    const [point] = await this.run(pointsIn, selector, [[x, y]]);
    await this.driver.mouse([
      { action: "move", ...point, x: point.x + 1 },
      { action: "move", ...point },
    ]);
    return this.tooltip();
  }

  async click(selector, x = 0.5, y = 0.5) {
    const [point] = await this.run(pointsIn, selector, [[x, y]]);
    await this.driver.mouse(["move", "down", "up"].map(action => ({ action, ...point })));
  }

  async doubleClick(selector, x, y) {
    const [point] = await this.run(pointsIn, selector, [[x, y]]);
    const clicks = [1, 2].flatMap(clickCount => ["down", "up"].map(action => ({ action, ...point, clickCount })));
    await this.driver.mouse([{ action: "move", ...point }, ...clicks]);
  }

  async tap(selector, x, y) {
    await this.driver.tap((await this.run(pointsIn, selector, [[x, y]]))[0]);
  }

  // Clicks the link that has this text.
  async follow(container, text) {
    await this.run(
      (within, wanted) => {
        document.getElementById("followed")?.removeAttribute("id");
        [...document.querySelectorAll(`${within} button`)].find(each => each.textContent === wanted).id = "followed";
      },
      container,
      text,
    );
    await this.click("#followed");
  }

  // Whether it begins inside the window, below the bar of contents.
  isInSight(selector) {
    return this.run(one => {
      const { top, height } = document.querySelector(one).getBoundingClientRect();
      return height > 0 && top >= 0 && top < innerHeight - 20;
    }, selector);
  }

  async drag(from, to, modifier) {
    const [start, end] = await this.run(pointsIn, "#plot", [
      [from, 0.1],
      [to, 0.1],
    ]);
    const steps = [
      ["move", start],
      ["down", start],
      ["move", end],
      ["up", end],
    ];
    await this.driver.mouse(
      steps.map(([action, point]) => ({ action, ...point })),
      modifier,
    );
  }

  async wheel(selector, deltaY, modifier) {
    const [point] = await this.run(pointsIn, selector, [[0.5, 0.5]]);
    await this.driver.mouse([{ action: "wheel", ...point, deltaY }], modifier);
  }

  // With the pointer out of the way, since the page may scroll under it.
  async focus(selector) {
    await this.driver.mouse([{ action: "move", x: 2, y: 2 }]);
    await this.run(one => document.querySelector(one).focus(), selector);
  }

  async press(...keys) {
    await this.driver.press(keys);
    return this.tooltip();
  }

  // A menu's list is no part of the page, so no mouse reaches it.
  choose(selector, text) {
    return this.run(
      (one, wanted) => {
        const menu = document.querySelector(one);
        menu.value = [...menu.options].find(option => option.text.startsWith(wanted)).value;
        menu.dispatchEvent(new Event("input"));
      },
      selector,
      text,
    );
  }
}
