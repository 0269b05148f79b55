// Drives Firefox through Marionette, on a loopback port that Firefox chooses. page.js says what a driver has.
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Requests, makeProfile, startBrowser } from "./processes.js";

// No name resolves, and no process is started that the one page does not need.
const PREFERENCES = {
  "marionette.port": 0,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "dom.ipc.processPrelaunch.enabled": false,
  "fission.autostart": false,
  "browser.newtab.preload": false,
  "browser.newtabpage.enabled": false,
  "extensions.webextensions.remote": false,
  "layout.frame_rate": 10,
  "accessibility.force_disabled": 1,
  "browser.pagethumbnails.capturing_disabled": true,
  "places.history.enabled": false,
  "browser.sessionstore.interval": 600000,
  "network.process.enabled": false,
  "media.rdd-process.enabled": false,
  "toolkit.telemetry.unified": false,
  "ui.prefersReducedMotion": 1,
  "browser.sessionhistory.max_entries": 500,
  "general.smoothScroll": false,
};
const KEYS = {
  Tab: "\ue004",
  Enter: "\ue006",
  Shift: "\ue008",
  Control: "\ue009",
  Escape: "\ue00c",
  End: "\ue010",
  ArrowLeft: "\ue012",
  ArrowUp: "\ue013",
  ArrowRight: "\ue014",
  ArrowDown: "\ue015",
};

const keyAction = (type, key) => ({ type, value: KEYS[key] ?? key });

export class Firefox {
  #requests = new Requests();

  async start() {
    const profile = makeProfile(),
      portFile = `${profile}/MarionetteActivePort`;
    const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(`${profile}/user.js`, lines.join(""));
    Object.assign(
      this,
      startBrowser(
        "firefox-esr",
        ["--headless", "--marionette", "--no-remote", "--profile", profile],
        profile,
        "ignore",
      ),
    );
    while (!existsSync(portFile) || !readFileSync(portFile).length) {
      if (this.child.exitCode !== null) throw new Error(`Firefox has ended with status ${this.child.exitCode}`);
      await sleep(100);
    }
    this.socket = connect(Number(readFileSync(portFile)), "127.0.0.1").setNoDelay();
    this.#listen();
    await once(this.socket, "data");
    await this.send("WebDriver:NewSession", {});
  }

  // A message is its length in bytes, a colon, and JSON. All but the greeting are lists.
  #listen() {
    let bytes = Buffer.alloc(0);
    this.socket.on("data", more => {
      bytes = Buffer.concat([bytes, more]);
      for (let colon; (colon = bytes.indexOf(":")) > 0;) {
        const end = colon + 1 + Number(bytes.subarray(0, colon));
        if (bytes.length < end) break;
        const message = JSON.parse(bytes.subarray(colon + 1, end));
        bytes = bytes.subarray(end);
        if (Array.isArray(message)) this.#requests.answer(...message.slice(1));
      }
    });
  }

  send(command, parameters) {
    return this.#requests.ask(id => {
      const text = JSON.stringify([0, id, command, parameters]);
      this.socket.write(`${Buffer.byteLength(text)}:${text}`);
    });
  }

  async open(url) {
    await this.send("WebDriver:Navigate", { url });
  }

  async evaluate(expression) {
    return (await this.send("WebDriver:ExecuteScript", { script: `return ${expression};`, args: [] })).value;
  }

  async resize(width, height) {
    await this.send("WebDriver:SetWindowRect", { width, height: height + 90 });
  }

  async #perform(source, modifier) {
    const act = actions => this.send("WebDriver:PerformActions", { actions: [actions] });
    const hold = type => modifier && act({ type: "key", id: "keys", actions: [keyAction(type, modifier)] });
    await hold("keyDown");
    await act(source);
    await hold("keyUp");
  }

  async mouse(steps, modifier) {
    const types = { move: "pointerMove", down: "pointerDown", up: "pointerUp", wheel: "scroll" };
    const actions = steps.map(({ action, ...rest }) => ({
      type: types[action],
      button: 0,
      deltaX: 0,
      duration: 0,
      ...rest,
    }));
    const type = steps[0].action === "wheel" ? "wheel" : "pointer";
    await this.#perform({ type, id: type, actions }, modifier);
  }

  async tap(point) {
    const actions = [
      { type: "pointerMove", ...point },
      { type: "pointerDown", button: 0 },
      { type: "pointerUp", button: 0 },
    ];
    await this.#perform({ type: "pointer", id: "finger", parameters: { pointerType: "touch" }, actions });
  }

  async press(keys, modifier) {
    const actions = keys.flatMap(key => [keyAction("keyDown", key), keyAction("keyUp", key)]);
    await this.#perform({ type: "key", id: "keys", actions }, modifier);
  }

  async screenshot() {
    return (await this.send("WebDriver:TakeScreenshot", { full: false })).value;
  }

  async printToA4() {
    return (await this.send("WebDriver:Print", { page: { width: 21, height: 29.7 } })).value;
  }

  async stop() {
    this.socket.on("error", () => {});
    await this.send("Marionette:Quit", { flags: ["eForceQuit"] });
    await this.ended;
  }
}
