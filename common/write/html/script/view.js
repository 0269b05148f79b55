// All that the reader has chosen. It is kept in the address, so that a view can be sent and Back restores it.
// Each value is a text, and a default is left out.

const GESTURE_PAUSE = 300; // Milliseconds.

const readAddress = () => new URLSearchParams(location.hash.slice(1));

class View {
  #values = readAddress();
  #watchers = [];
  #pending = null;

  constructor() {
    addEventListener("popstate", () => {
      clearTimeout(this.#pending);
      this.#pending = null;
      this.#adopt(readAddress());
    });
  }

  get(key) {
    return this.#values.get(key);
  }

  has(key) {
    return this.#values.has(key);
  }

  // Null, false and "" take a key out. One call is one step of the history.
  set(changes) {
    if (this.#pending) this.#record();
    this.#change(changes);
    this.#record();
  }

  // For a drag, a wheel or typing: the calls until a pause are one step.
  setGradually(changes) {
    this.#change(changes);
    clearTimeout(this.#pending);
    this.#pending = setTimeout(() => this.#record(), GESTURE_PAUSE);
  }

  // Runs the action now, and whenever one of the keys changes. Actions run in the order of their watch().
  watch(keys, action) {
    this.#watchers.push({ keys, action });
    action();
  }

  // Runs the actions that watch any of the keys.
  refresh(...keys) {
    for (const watcher of this.#watchers) if (watcher.keys.some(key => keys.includes(key))) watcher.action();
  }

  // Keeps a checkbox, a menu or a text field in step with a key. A menu's default has the value "".
  bind(control, key) {
    const isBox = control.type === "checkbox",
      isMenu = control.type === "select-one";
    control.autocomplete = "off";
    control.oninput = () => {
      if (isBox || isMenu) this.set({ [key]: isBox ? control.checked && 1 : control.value });
      else this.setGradually({ [key]: control.value });
    };
    this.watch([key], () => {
      if (isBox) control.checked = this.has(key);
      else control.value = this.get(key) ?? "";
      if (isMenu && control.selectedIndex < 0) control.value = "";
    });
  }

  #change(changes) {
    const values = new URLSearchParams(this.#values);
    for (const [key, value] of Object.entries(changes)) {
      if (value || value === 0) values.set(key, value);
      else values.delete(key);
    }
    this.#adopt(values);
  }

  #adopt(values) {
    const before = this.#values;
    this.#values = values;
    this.refresh(...[...before.keys(), ...values.keys()].filter(key => before.get(key) !== values.get(key)));
  }

  #record() {
    const text = String(this.#values);
    clearTimeout(this.#pending);
    this.#pending = null;
    if (text !== String(readAddress())) history.pushState(null, "", location.href.split("#")[0] + (text && `#${text}`));
  }
}

export const view = new View();
