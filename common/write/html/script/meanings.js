// The kinds of wait and the efficiencies, by their names in the JSON, each with a sentence for those without the manual.

const waitKind = (words, colour, meaning) => ({ words, colour, meaning });

// No colour is near that of the critical path, or of a picked state.
export const WAIT_KINDS = {
  late_sender: waitKind("late sender", "#ffa90e", "A rank is ready to receive before the other has begun to send."),
  late_receiver: waitKind("late receiver", "#57d8f8", "A send cannot end before the other rank has begun to receive."),
  barrier: waitKind("barrier", "#761da9", "A rank is in a barrier before the last one has reached it."),
  all_to_all: waitKind(
    "all-to-all",
    "#bd1f01",
    "A rank is in a collective such as an allreduce before the last one is.",
  ),
  late_broadcast: waitKind("late broadcast", "#3f90da", "A rank is in a broadcast or a scatter before its root is."),
  early_reduce: waitKind(
    "early reduce",
    "#d096b4",
    "The root is in a reduction or a gather before the last sender is.",
  ),
  finalize: waitKind("finalize", "#6f5f86", "A rank has reached MPI_Finalize, and others still work."),
  polling: waitKind("polling", "#e16600", "A rank tests or probes again and again before its partner is ready."),
  other_collective: waitKind(
    "other collective",
    "#c9c45e",
    "A rank is in a call such as MPI_Alltoallv or MPI_Comm_split before the ranks that it needs.",
  ),
  nonblocking_collective: waitKind(
    "non-blocking collective",
    "#8c5a2b",
    "A rank waits for a collective that others have not begun.",
  ),
  large_send: waitKind(
    "large send",
    "#1f7a8c",
    "A rank has what it receives, but the other has not begun to receive its large message.",
  ),
  unexplained: waitKind("other time in MPI", "#a9b1bd", "No wait explains it: data move, or the library works."),
};

const factor = (key, depth, meaning) => ({ key, depth, meaning });

// Each is the product of those that follow it one level deeper.
export const HOST_FACTORS = [
  factor("parallel", 0, "The share of the time that is useful, which is the time in which the program computes."),
  factor("load_balance", 1, "How evenly the useful time is spread: its mean over its maximum."),
  factor("communication", 1, "The share of the run that is useful where there is most to do."),
  factor("serialisation", 2, "What that share would be on an ideal network, where ranks still wait for each other."),
  factor("transfer", 2, "The run time on an ideal network over the real one."),
];

// For a table that sets the two factors of MPI's communication beside those of all threads.
export const factorName = key =>
  (HOST_FACTORS.find(each => each.key === key).depth > 1 ? "MPI " : "") + key.replaceAll("_", " ");

export const DEVICE_FACTORS = [
  factor("parallel", 0, "The share of the GPUs' time in which kernels run."),
  factor("load_balance", 1, "How evenly the kernels' time is spread: its mean over its maximum."),
  factor("communication", 1, "How much of a GPU's busy time goes to kernels, and not to copies."),
  factor("orchestration", 1, "The share of the run in which the busiest GPU has something to do."),
  factor("offload", 0, "The share of the host's time outside MPI that is not spent in a GPU's library."),
];
