// All that the reader has chosen. It is kept in the address, so that a view can be sent and Back restores it.
// Each value is a text, and a default is left out.

const GESTURE_PAUSE = 600; // Milliseconds. The clicks of a double-click are closer than that.

const readAddress = () => new URLSearchParams(location.hash.slice(1));

class View {
  #values = readAddress();
  #watchers = [];
  #pending = null;
  #places = new Map();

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
    this.endGesture();
    this.#change(changes);
    this.#record();
  }

  endGesture() {
    if (this.#pending) this.#record();
  }

  // Says where on the page a key shows. Null is for a key that changes the whole page.
  locate(key, place) {
    this.#places.set(key, place);
  }

  // Where the latest choice in the address shows, or undefined. A key that was never located is at `otherwise`.
  latestPlace(otherwise) {
    return [...this.#values.keys()]
      .map(key => (this.#places.has(key) ? this.#places.get(key) : otherwise))
      .findLast(Boolean);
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
    this.locate(key, control.closest("#counters, #pairs, section"));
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
      values.delete(key); // So that the latest choice comes last.
      if (value || value === 0) values.set(key, value);
    }
    this.#adopt(values);
  }

  #adopt(values) {
    const before = this.#values;
    this.#values = values;
    this.refresh(...[...before.keys(), ...values.keys()].filter(key => before.get(key) !== values.get(key)));
  }

  #record() {
    const text = String(this.#values),
      inOrder = values => String([...values].sort());
    clearTimeout(this.#pending);
    this.#pending = null;
    if (inOrder(this.#values) !== inOrder(readAddress()))
      history.pushState(null, "", location.href.split("#")[0] + (text && `#${text}`));
  }
}

export const view = new View();
