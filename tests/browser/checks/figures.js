// The numbers on the page against those of --format json, and the way from a finding to the timelines.
import { deepStrictEqual as same, match, ok } from "node:assert";
import { numbersIn, percent, seconds, signed, sorted, whole } from "../numbers.js";

async function openExact(page, name) {
  await page.open(name);
  await page.click("#exact");
  return page.report;
}

async function expectRows(page, id, columns, wanted) {
  ok(wanted.length, `the JSON has nothing for ${id}`);
  same(sorted((await page.rows(id)).map(row => columns.map(column => row[column]))), sorted(wanted));
}

// Sums pairs of a name and seconds by their names.
function totals(pairs) {
  const sums = new Map();
  for (const [name, time] of pairs) if (time) sums.set(name, (sums.get(name) ?? 0) + time);
  return [...sums].map(([name, time]) => [name, seconds(time)]);
}

async function expectFirstWaitShown(page, rebased) {
  const { findings, waits } = page.report.analysis,
    index = findings.findIndex(finding => finding.kind in waits);
  const { worst, call, kind } = findings[index],
    rank = worst.cause ?? findings[index].rank;
  await page.click(`#findings li:nth-child(${index + 1}) button`);
  const [from, to] = numbersIn(await page.text("#window"));
  ok(from <= worst.from && worst.to <= to && to - from < 2.3 * (worst.to - worst.from), `${from} to ${to}`);
  same((await page.texts(".label.marked")).sort(), [`rank${worst.rank}`, `rank${rank}`].sort());
  const y = await page.run(name => {
    const label = [...document.querySelectorAll(".label.marked")].find(each => each.textContent === name);
    return parseFloat(label.style.top) / label.parentNode.clientHeight;
  }, `rank${worst.rank}`);
  const x = (worst.wait_from + worst.seconds / 2 - from) / (to - from),
    before = await page.pixel("#states", x, y);
  ok((await page.text("#marked")).includes(`in ${call}, on rank${worst.rank}:`));
  const [start, end] = numbersIn((await page.text("#marked")).split("from")[1]);
  same(seconds(end - start), seconds(worst.seconds));
  same(numbersIn((await page.text("#marked")).split("from")[1])[0] < worst.from, rebased);
  await page.choose("#arrow-kind", "No arrows");
  await page.click("#show-waits");
  match((await page.hover("#plot", x, y)).join("|"), new RegExp(`\\|${kind.replaceAll("_", ".")}: `));
  ok((await page.pixel("#states", x, y))[3] === 255 && before[3] === 255, "the wait is painted");
}

export const checks = {
  async "lets the reader choose the kind of arrow in the matrix"(page) {
    const { matrix, messages, collectives } = await openExact(page, "kinds");
    await expectRows(
      page,
      "traffic",
      [1, 2, 3],
      messages.map(row => [row.count, row.bytes, row.backward].map(whole)),
    );
    await expectRows(
      page,
      "collectives",
      [0, 1, 2, 3],
      collectives.map(row => [row.operation, ...[row.calls, row.sent, row.received].map(whole)]),
    );
    same(await page.property("#kind option:checked", "text"), "PTP, between ranks");
    match(await page.text("#traffic td.name"), /1TA: one to all/);
    ok(matrix.length > 2);
    for (const {
      kind,
      heaviest,
      pairs: [first],
    } of matrix.slice(0, 3)) {
      await page.choose("#kind", kind);
      same(
        (await page.rows("heaviest")).map(row => row.slice(0, 4)),
        heaviest.map(pair => [`rank${pair.from}`, `rank${pair.to}`, whole(pair.count), whole(pair.bytes)]),
      );
      const side = page.report.counts.ranks,
        [title, numbers] = await page.hover("#cells", (first.to + 0.5) / side, (first.from + 0.5) / side);
      same(
        [title, numbersIn(numbers.replaceAll(",", "")).slice(0, 2)],
        [`${kind}: rank${first.from} → rank${first.to}`, [first.count, first.bytes]],
      );
    }
  },

  async "goes to a finding in a rebased window"(page) {
    await page.open("rebased");
    await expectFirstWaitShown(page, true);
  },

  async "has the account and the findings first, and goes to one"(page) {
    await page.open("halo");
    same((await page.texts("h2")).slice(0, 3), ["Where the time goes", "Findings", "Comparison"]);
    same(
      await page.texts("#findings button"),
      page.report.analysis.findings.map(finding => `${finding.text}Show`),
    );
    same(
      await page.texts("#findings code"),
      page.report.analysis.findings.map(finding => finding.options),
    );
    await page.open("turns");
    await expectFirstWaitShown(page, false);
  },

  async "shows the critical path in the timelines"(page) {
    await page.open("halo");
    await page.choose("#arrow-kind", "No arrows");
    await page.click("#show-path");
    const labels = await page.texts("#labels div"),
      painted = [];
    for (const place of labels.keys())
      if ((await page.pixel("#states", 0.65, (place + 0.5) / labels.length))[3] === 255) painted.push(place);
    same(painted.length, 1);
    match((await page.hover("#plot", 0.65, (painted[0] + 0.5) / labels.length)).at(-1), /^critical path: /);
  },

  async "has the states and the ranks of the JSON"(page) {
    const { states, ranks, imbalance } = await openExact(page, "halo");
    await expectRows(
      page,
      "state-table",
      [0, 1, 2, 3, 4, 6, 7, 8, 9],
      states.map(state => [
        state.name,
        state.type,
        whole(state.count),
        ...["inclusive", "exclusive", "min", "median", "p99", "max"].map(key => seconds(state[key])),
      ]),
    );
    await expectRows(
      page,
      "rank-table",
      [0, 1, 2, 4, 6],
      ranks.map(rank => [
        rank.name,
        seconds(rank.outside_mpi),
        seconds(rank.in_mpi),
        whole(rank.sent.bytes),
        whole(rank.received.bytes),
      ]),
    );
    await expectRows(
      page,
      "balance",
      [1, 2, 3, 4, 5, 6],
      [imbalance.outside_mpi, imbalance.in_mpi].map(row => [
        seconds(row.min),
        row.min_on,
        seconds(row.mean),
        seconds(row.max),
        row.max_on,
        percent(row.max_over_mean),
      ]),
    );
  },

  async "has the analysis of the JSON"(page) {
    const { waits, ranks, origins, unexplained, critical_path: path } = (await openExact(page, "halo")).analysis;
    const kinds = Object.entries(waits).filter(([, kind]) => kind?.count);
    const byRank = times => times.map((time, index) => [`rank${ranks[index]}`, time]);
    const byName = times => times.map(row => [row.name ?? "(outside any state)", row.seconds]);
    await expectRows(
      page,
      "wait-kinds",
      [1, 2],
      [
        ...kinds.map(([, kind]) => [whole(kind.count), seconds(kind.seconds)]),
        [whole(null), seconds(unexplained.seconds)],
      ],
    );
    for (const [by, pairsOf] of Object.entries({ rank: byRank, call: byName }))
      await expectRows(page, `waits-by-${by}`, [0, 1], totals(kinds.flatMap(([, kind]) => pairsOf(kind[`by_${by}`]))));
    const sites = await page.rows("waits-by-caller");
    ok(
      sites.some(([site]) => /^main \(\w+\.c:\d+\)$/.test(site)),
      String(sites),
    );
    same(
      seconds(sites.reduce((sum, row) => sum + parseFloat(row[1]), 0)),
      seconds(kinds.reduce((sum, [, kind]) => sum + kind.seconds, 0)),
    );
    await expectRows(page, "waits-by-origin", [0, 1], totals([origins.direct, origins.indirect].flatMap(byRank)));
    await expectRows(page, "unexplained", [0, 1], totals(byName(unexplained.by_call)));
    ok((await page.text("#path-length")).endsWith(`${seconds(path.seconds)}.`));
    await expectRows(page, "path-by-rank", [0, 1], totals(byRank(path.by_rank)));
    await expectRows(page, "path-by-state", [0, 1], totals(byName(path.by_state)));
  },

  async "has the comparison of the JSON"(page) {
    const { run_time: time, states, messages, efficiencies, roles, waits } = (await openExact(page, "halo")).comparison;
    const cells = (count, amount, spell) => [
      whole(count.baseline),
      whole(count.current),
      spell(amount.baseline),
      spell(amount.current),
      signed(amount.change, spell),
    ];
    same((await page.texts("#verdict dd")).slice(0, 2), [
      `${seconds(time.baseline)} → ${seconds(time.current)}`,
      `${signed(time.change, seconds)} (${signed(time.relative, percent)})`,
    ]);
    same(
      (await page.rows("changed-states")).map(row => row.slice(1, 6)),
      states.map(row => cells(row.count, row.exclusive, seconds)),
    );
    await expectRows(
      page,
      "changed-messages",
      [1, 2, 3, 4, 5],
      messages.map(row => cells(row.count, row.bytes, whole)),
    );
    for (const [list, rows] of Object.entries({ roles, waits })) {
      const times = rows.map(row => [row.seconds.baseline, row.seconds.current]).filter(pair => pair.some(Boolean));
      await expectRows(
        page,
        `changed-${list}`,
        [1, 2],
        times.map(pair => pair.map(seconds)),
      );
    }
    await expectRows(
      page,
      "changed-efficiencies",
      [1, 2],
      efficiencies.map(row => [percent(row.baseline), percent(row.current)]),
    );
  },

  async "grades the change per rank when the runs differ in ranks"(page) {
    const { ranks, states } = (await openExact(page, "scaled")).comparison,
      [{ exclusive }] = states;
    ok(exclusive.change < 0 && ranks.current < ranks.baseline);
    same(await page.texts("#changed-states .good"), []);
    same(await page.texts("#changed-states .bad"), [
      signed(exclusive.current / ranks.current - exclusive.baseline / ranks.baseline, seconds),
    ]);
    match(await page.text("#comparison-notes"), /sums over 4 ranks before and 2 now/);
    same(await page.texts("#command, #baseline"), ["paraver2paje --ignore-errors", "with four.prv"]);
  },

  async "has a column for each run of a scaling table"(page) {
    await page.open("scaling");
    same((await page.texts("#scaling th")).slice(1, 4), ["1 rank", "2 ranks", "4 ranks"]);
    same(
      (await page.rows("scaling")).map(row => row.slice(0, 4)),
      [
        ["run", "one.prv", "two.prv", "this one"],
        ["run time", "240 ns", "150 ns", "100 ns"],
        ["speed-up", "1.00", "1.60", "2.40"],
        ["scaling efficiency", "100.0 %", "80.0 %", "60.0 %"],
      ],
    );
  },

  async "says which run of a scaling table has another selection"(page) {
    await page.open("windows");
    same((await page.rows("scaling"))[1].slice(0, 4), ["selection", "the whole trace", "--to=50%", "--to=50%"]);
    match(await page.text("#scaling-notes"), /^whole.json was saved with another selection/);
  },

  async "heads the runs of a scaling table that have no ranks by names that differ"(page) {
    await page.open("rankless");
    same((await page.texts("#scaling th")).slice(1, 4), ["old/run/starpu.paje", "new/run/starpu.paje", "this one"]);
  },

  async "says which efficiencies of a scaling table and a comparison are MPI's"(page) {
    await page.open("hybrids");
    for (const id of ["scaling", "changed-efficiencies"])
      same((await page.rows(id)).map(row => row[0]).slice(-3), ["communication", "MPI serialisation", "MPI transfer"]);
  },

  async "gives a picked state a colour that no wait has"(page) {
    const colours = () =>
      page.run(() =>
        [...document.querySelectorAll("#legend .swatch")].map(each => getComputedStyle(each).backgroundColor),
      );
    await page.open("halo");
    await page.click("#legend button:nth-child(2)");
    await page.click("#show-waits");
    const [picked, ...waits] = await colours();
    ok(waits.length > 1 && !waits.includes(picked), `${picked} among ${waits}`);
  },

  async "opens an Extrae trace on its states and its MPI calls"(page) {
    await page.open("halo");
    same([...new Set(await page.texts(".label.side"))], ["MPI"]);
    ok(!(await page.text("#legend")).includes("Begin") && !(await page.text("#flaws")).includes("open at the end"));
    await page.click("#tracks summary");
    await page.click("#tracks input[value=Application]");
    ok((await page.texts("#legend button")).includes("Begin (Application)"));
  },
};
