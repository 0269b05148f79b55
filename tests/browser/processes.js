// Starting a browser, with a profile of its own that goes when the browser has ended.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { resolve } from "node:path";

export const makeProfile = () => mkdtempSync(resolve("profile-"));

// Returns the process, and a promise of its end.
export function startBrowser(program, args, profile, stdio) {
  const child = spawn(program, args, { stdio, env: { ...process.env, HOME: profile } });
  const stop = () => child.kill("SIGKILL");
  process.on("exit", stop);
  const ended = once(child, "exit").then(() => {
    process.off("exit", stop);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  return { child, ended };
}

// Requests that wait for the answer with their number.
export class Requests {
  #waiting = new Map();
  #count = 0;

  ask(send) {
    const id = ++this.#count;
    send(id);
    return new Promise((fulfil, reject) => this.#waiting.set(id, { fulfil, reject }));
  }

  answer(id, error, result) {
    const request = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) request?.reject(new Error(error.message));
    else request?.fulfil(result);
  }
}
