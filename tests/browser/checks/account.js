// The account of time, the efficiencies and the findings about threads, against those of --format json.
import { deepStrictEqual as same, match, ok } from "node:assert";
import { WAIT_KINDS } from "../../../common/write/html/script/meanings.js";
import { numbersIn, percent, seconds } from "../numbers.js";

const sum = numbers => numbers.reduce((total, number) => total + number, 0);

export const checks = {
  async "draws the time of the threads and of the GPUs as stacked bars"(page) {
    await page.open("devices");
    const { timelines, run_time: runTime, roles } = page.report.analysis.time;
    const drawn = await page.run(() =>
      [...document.querySelectorAll(".account .meter")].map(bar =>
        [...bar.children].map(part => part.getBoundingClientRect().width / bar.clientWidth),
      ),
    );
    same(drawn.length, 2);
    for (const [index, kind] of ["cpu", "gpu"].entries()) {
      const own = timelines.filter(timeline => timeline.kind === kind);
      const shares = Object.keys(roles)
        .map(role => sum(own.map(timeline => timeline[role])) / runTime / own.length)
        .filter(Boolean);
      same(drawn[index].length, shares.length);
      ok(
        shares.every((share, part) => Math.abs(share - drawn[index][part]) < 0.005),
        `${drawn[index]} for ${shares}`,
      );
    }
    await page.click("#exact");
    const used = Object.keys(roles).filter(role => roles[role]);
    same(
      await page.rows("timeline-shares"),
      timelines.map(each => [each.name, ...used.map(role => percent(each[role] / runTime))]),
    );
  },

  async "has the efficiencies and the times of the GPUs"(page) {
    await page.open("devices");
    await page.click("#exact");
    const { efficiency, gpu, ranks } = page.report.analysis;
    same(
      (await page.rows("device-efficiencies")).map(row => row[1]),
      Object.values(efficiency.device)
        .filter(share => share !== null)
        .map(percent),
    );
    same(
      (await page.rows("gpu-times")).map(row => row.slice(1, 5)),
      ranks.map((_, index) => [gpu.compute, gpu.communication, gpu.copy, gpu.idle].map(times => seconds(times[index]))),
    );
  },

  async "parts the efficiencies of a hybrid run into MPI and threads"(page) {
    await page.open("halo");
    await page.click("#exact");
    const { efficiency } = page.report.analysis,
      rows = await page.rows("efficiencies");
    same(rows[0].slice(0, 4), [
      "parallel",
      ...[efficiency, efficiency.mpi, efficiency.threads].map(level => percent(level.parallel)),
    ]);
    same(rows[4].slice(0, 4), ["transfer", "–", percent(efficiency.mpi.transfer), "–"]);
  },

  async "explains an efficiency above 100 %, and does not grade it"(page) {
    await page.open("helper");
    same(
      await page.texts("#efficiencies strong:not(.good, .fair, .bad)").then(all => all.filter(text => text !== "–")),
      ["550.0 %", "1000.0 %"],
    );
    match(await page.text("#efficiency-notes"), /above 100 % is no gain/);
  },

  async "says that the analysis is of all ranks, when some are selected"(page) {
    await page.open("some-ranks");
    match(await page.text("#account-notes"), /analysis is of all ranks/);
    await page.open("rebased");
    ok(!(await page.text("#account-notes")).includes("all ranks"));
  },

  async "explains each figure in a sentence that needs no pointer"(page) {
    await page.open("halo");
    const { waits, time } = page.report.analysis,
      sentences = await page.texts("#efficiencies td.sentence, #wait-kinds td.sentence, #role-meanings li");
    same(
      Object.keys(waits).filter(key => !WAIT_KINDS[key]),
      [],
    );
    const rows = [...(await page.rows("efficiencies")), ...(await page.rows("wait-kinds"))];
    same(
      sentences.filter(text => /\w+ \w+ \w+.*\.$/.test(text)).length,
      rows.length + Object.values(time.roles).filter(Boolean).length,
    );
    match(await page.text("#efficiencies"), /useful, which is/);
    match(await page.text("#path-length"), /from MPI_Init to MPI_Finalize/);
  },

  async "marks the stretch of a finding about threads"(page) {
    await page.open("halo");
    const { findings } = page.report.analysis,
      index = findings.findIndex(finding => !WAIT_KINDS[finding.kind]);
    await page.click(`#findings li:nth-child(${index + 1}) button`);
    const [about, when] = (await page.text("#marked")).split("from");
    match(about, new RegExp(`^Marked: the worst stretch of finding ${index + 1}:`));
    same(numbersIn(when), [findings[index].worst.from, findings[index].worst.to]);
  },
};
