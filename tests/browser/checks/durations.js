// The table of states and the histograms.
import { deepStrictEqual as same, match, ok } from "node:assert";
import { seconds, sorted, whole } from "../numbers.js";

const GEMM = "figure:first-child .histogram";

export const checks = {
  async "shows the tail, and goes to its call"(page) {
    await page.open("tail");
    await page.click("#filter");
    await page.press("G", "E");
    same(await page.texts("figure .note, .tick"), [
      "100 calls · median 1.01 µs · longest 900 µs",
      "1 µs",
      "10 µs",
      "100 µs",
      "1 ms",
    ]);
    same(await page.texts(".height"), ["99\ncalls", "90 %\nof time"]);
    same((await page.hover(GEMM, 0.05, 0.5))[0], "99 calls of 1 µs to 1.02 µs");
    same((await page.hover(GEMM, 0.95, 0.5)).slice(0, 2), [
      "1 call of 900 µs",
      "1.0 % of the calls, 90.0 % of the time (900 µs)",
    ]);
    await page.click(GEMM, 0.95, 0.5);
    same(await page.texts(".label.marked"), ["rank1"]);
    same(await page.hover("#plot", 0.5, 0.75), ["gemm", "rank1", "900 µs, from 0.002 to 0.0029 s"]);
    await page.focus(GEMM);
    await page.press("ArrowLeft", "ArrowLeft", "Enter");
    match(await page.text("#marked"), /on rank0: 1.02 µs, from 0.00002 to/);
  },

  async "shows the direction of its order, and says when nothing matches"(page) {
    const order = () =>
      page.run(() => {
        const head = document.querySelector("#state-table th[aria-sort]");
        return [head.textContent, head.ariaSort, getComputedStyle(head.firstChild, "::after").content];
      });
    await page.open("tail");
    same(
      [await order(), await page.texts("figcaption")],
      [
        ["Exclusive", "descending", '" ▼"'],
        ["potrf", "gemm"],
      ],
    );
    await page.click("#state-table th:nth-child(2) button");
    same(
      [await order(), await page.texts("figcaption")],
      [
        ["Count", "descending", '" ▼"'],
        ["gemm", "potrf"],
      ],
    );
    await page.press("Enter");
    same([await order(), (await page.rows("state-table"))[0][0]], [["Count", "ascending", '" ▲"'], "potrf"]);
    await page.click("#filter");
    await page.press("z");
    same(await page.texts("#state-table td, #histograms"), [
      'No state has "z" in its name.',
      "No state matches the filter.",
    ]);
  },

  async "gives a kernel and its stub a row each"(page) {
    await page.open("gpu");
    await page.click("#exact");
    const cells = (name, own) => [name, whole(own.count), seconds(own.exclusive), seconds(own.max)];
    const wanted = page.report.states.flatMap(state =>
      !state.gpu
        ? [cells(state.name, state)]
        : [state.cpu && cells(`${state.name}CPU`, state.cpu), cells(`${state.name}GPU`, state.gpu)].filter(Boolean),
    );
    ok(page.report.states.some(state => state.cpu && state.gpu));
    same(sorted((await page.rows("state-table")).map(row => [0, 1, 3, 8].map(column => row[column]))), sorted(wanted));
  },

  async "picks a kernel without its stub"(page) {
    await page.open("gpu");
    const kernel = page.report.states.find(state => state.cpu && state.gpu);
    await page.click("#filter");
    await page.press(...kernel.name.slice(0, 12));
    const row = (await page.rows("state-table")).findIndex(([name]) => name === `${kernel.name}GPU`);
    await page.click(`#state-table tr:nth-child(${row + 1}) .link`);
    match(await page.text("#picked"), new RegExp(`: ${kernel.gpu.count} calls? on GPUs,`));
    const stressed = await page.run(() => {
      const canvas = document.getElementById("states"),
        isPicked = y => canvas.getContext("2d").getImageData(0, y, canvas.width, 1).data.includes(255);
      return [...document.querySelectorAll("#labels div")]
        .filter(label => isPicked(parseInt(label.style.top, 10)))
        .map(label => label.textContent);
    });
    ok(stressed.length && stressed.every(name => name.includes("gpu")), String(stressed));
  },

  async "keeps the states of one role"(page) {
    await page.open("jacobi");
    const calls = page.report.states.filter(state => state.mpi).map(state => state.name),
      opaque = () =>
        page.run(() => {
          const canvas = document.getElementById("states");
          return canvas
            .getContext("2d")
            .getImageData(0, 9, canvas.width, 1)
            .data.filter((level, at) => at % 4 === 3 && level === 255).length;
        });
    const before = await opaque();
    ok(calls.length > 3 && calls.length < page.report.states.length);
    await page.choose("#role", "Only MPI");
    same((await page.rows("state-table")).map(row => row[0]).sort(), calls.sort());
    same((await page.texts("#legend button")).sort(), calls);
    const after = await opaque();
    ok(after > 0 && after < before, `${after} of ${before} pixels`);
    await page.choose("#role", "Only work");
    same(
      (await page.texts("#legend button, figcaption")).filter(name => calls.includes(name)),
      [],
    );
    await page.open("halo");
    await page.choose("#role", "Only tracer");
    ok((await page.texts("#legend button")).length > 0);
  },

  async "opens a StarPU trace on its workers, with a histogram for each codelet"(page) {
    await page.open("starpu");
    same(await page.texts("#labels div"), ["CPU0", "CUDA0"]);
    same([...new Set(await page.texts("figcaption .clipped"))].sort(), ["Executing", "Idle", "gemm", "potrf", "trsm"]);
    same(
      (await page.rows("codelets")).find(([name]) => name === "gemm"),
      ["gemm", "2", "1.8 s", "900 ms", "2", "600 ms", "300 ms", "3.00"],
    );
    same((await page.rows("state-table")).find(([name]) => name === "Executing").at(-1), "–");
    await page.click("#tracks summary");
    await page.click("#tracks input[value='Thread State']");
    same(await page.texts("#labels div"), ["18190", "CPU0", "18191", "CUDA0"]);
  },

  async "shows any name as text"(page) {
    const tag = "</script><img/src=x/onerror=alert(1)>";
    const names = [tag, "<!--<script> &amp; \\", "\\xff\\xe2\\x80\\xaeé", "<".repeat(3000), "__proto__"].sort();
    await page.open("hostile");
    for (const where of ["#legend button", "#state-table td.name:first-child", "figcaption"])
      same((await page.texts(where)).sort(), names);
    same(await page.texts("#labels div:first-child, #counter-legend, #traffic td.name, #senders div:first-child"), [
      tag,
      tag,
      tag,
      tag,
    ]);
    same((await page.hover("#plot", 0.3, 0.25)).slice(0, 2), [tag, tag]);
    same(await page.texts("#title, #comment"), ["<b>.paje", '</title><b>"one"\ntwo']);
    same(
      await page.run(() => [
        document.querySelectorAll("img, b").length,
        document.documentElement.scrollWidth <= innerWidth,
      ]),
      [0, true],
    );
  },
};
