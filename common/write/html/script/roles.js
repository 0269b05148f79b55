// What the time in a state goes to, and the menu that keeps the states of one role.
import { byId, option } from "./dom.js";
import { view } from "./view.js";

// By the role's name in the JSON.
export const ROLES = {
  work: { words: "work", colour: "#3f90da", meaning: "The program computes. Only this time is useful." },
  mpi: { words: "MPI", colour: "#ffa90e", meaning: "The thread is in an MPI call, waiting or not." },
  sync: { words: "sync", colour: "#761da9", meaning: "Barriers, locks, scheduling and other time in a runtime." },
  idle: { words: "idle", colour: "#a9b1bd", meaning: "There is nothing to run, or the thread does not exist." },
  device: { words: "device", colour: "#17b668", meaning: "The host is in a GPU's library, perhaps waiting for it." },
  copy: { words: "copy", colour: "#57d8f8", meaning: "A GPU or a worker moves data." },
  io: { words: "I/O", colour: "#d096b4", meaning: "The thread reads or writes files." },
  tracer: { words: "tracer", colour: "#bd1f01", meaning: "The tracer works, or is switched off." },
};

export const processorsOf = state => (state.gpu ? ["cpu", "gpu"].filter(on => state[on]) : ["cpu"]);
export const rolesOf = state => processorsOf(state).map(on => state.roles[on]);

export const chosenRole = () => byId("role").value;

// Whether the choice of a role keeps the state. `on` is "cpu", "gpu", or undefined for either.
export function hasChosenRole(state, on) {
  return (
    !chosenRole() || (state.type !== undefined && (on ? [state.roles[on]] : rolesOf(state)).includes(chosenRole()))
  );
}

// Before anything else watches the role.
export function bindRoleMenu(trace) {
  const found = new Set(trace.states.flatMap(rolesOf)),
    listed = Object.entries(ROLES).filter(([key]) => found.has(key));
  byId("role").hidden = listed.length < 2;
  byId("role").append(option("", "All states"), ...listed.map(([key, { words }]) => option(key, `Only ${words}`)));
  view.bind(byId("role"), "role");
}

export const noteOnRole = () =>
  chosenRole() &&
  `Only the states whose role is ${ROLES[chosenRole()].words} are shown. ${ROLES[chosenRole()].meaning}`;
