// Drives Chromium through the DevTools protocol, over a pair of pipes. page.js says what a driver has.
import { EventEmitter, once } from "node:events";
import { Requests, makeProfile, startBrowser } from "./processes.js";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--no-first-run",
  "--remote-debugging-pipe",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-extensions",
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--disable-back-forward-cache",
  "--disable-software-rasterizer",
  "--in-process-gpu",
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,SpareRendererForSitePerProcess,RenderDocument,ProactivelySwapBrowsingInstance",
  "--no-startup-window",
  "--disable-site-isolation-trials",
  "--disable-smooth-scrolling",
];
const MODIFIERS = { Control: 2, Shift: 8 };
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, End: 35, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

export class Chromium {
  #requests = new Requests();
  #events = new EventEmitter();

  async start() {
    const profile = makeProfile(),
      asRoot = process.getuid() === 0;
    const args = [...FLAGS, `--user-data-dir=${profile}`, ...(asRoot ? ["--no-sandbox"] : [])];
    Object.assign(this, startBrowser("chromium", args, profile, ["ignore", "ignore", "ignore", "pipe", "pipe"]));
    let rest = "";
    this.child.stdio[4].setEncoding("utf8").on("data", text => {
      const messages = (rest + text).split("\0");
      rest = messages.pop();
      for (const { id, error, result, method } of messages.map(message => JSON.parse(message))) {
        if (id) this.#requests.answer(id, error, result);
        else this.#events.emit(method);
      }
    });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    this.sessionId = (await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    await this.send("Page.enable");
    await this.send("Emulation.setFocusEmulationEnabled", { enabled: true });
  }

  send(method, params) {
    return this.#requests.ask(id =>
      this.child.stdio[3].write(JSON.stringify({ id, method, params, sessionId: this.sessionId }) + "\0"),
    );
  }

  async open(url) {
    await Promise.all([once(this.#events, "Page.loadEventFired"), this.send("Page.navigate", { url })]);
  }

  async evaluate(expression) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  async resize(width, height) {
    await this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  async mouse(steps, modifier) {
    const types = { move: "mouseMoved", down: "mousePressed", up: "mouseReleased", wheel: "mouseWheel" };
    for (const { action, x, y, deltaY, clickCount = 1 } of steps)
      await this.send("Input.dispatchMouseEvent", {
        type: types[action],
        x,
        y,
        modifiers: MODIFIERS[modifier],
        ...(action === "wheel" ? { deltaX: 0, deltaY } : action !== "move" && { button: "left", clickCount }),
      });
  }

  async tap(point) {
    await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [point] });
    await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  async press(keys, modifier) {
    for (const key of keys) {
      const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;
      for (const type of ["keyDown", "keyUp"])
        await this.send("Input.dispatchKeyEvent", {
          type,
          key,
          text,
          windowsVirtualKeyCode: KEY_CODES[key],
          modifiers: MODIFIERS[modifier],
        });
    }
  }

  async preferDark(dark) {
    await this.send("Emulation.setEmulatedMedia", {
      features: [{ name: "prefers-color-scheme", value: dark ? "dark" : "light" }],
    });
  }

  async screenshot() {
    return (await this.send("Page.captureScreenshot")).data;
  }

  async printToA4() {
    return (await this.send("Page.printToPDF", { paperWidth: 8.27, paperHeight: 11.69 })).data;
  }

  async stop() {
    this.sessionId = undefined;
    this.send("Browser.close");
    await this.ended;
  }
}
