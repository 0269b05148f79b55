// Perfetto's engine runs for a moment on each trace, and optimising its WebAssembly would take longer than that.
import { setFlagsFromString } from "node:v8";

setFlagsFromString("--liftoff-only");
