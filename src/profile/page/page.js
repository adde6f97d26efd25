// Choosing a kernel, one of its lines, and one of that line's accesses.

const LINE_COUNTS = [
  ["global loads", "global_load_requests", "global_load_sectors", "sectors"],
  ["global stores", "global_store_requests", "global_store_sectors", "sectors"],
  ["global atomics", "global_atomic_requests", "global_atomic_sectors", "sectors"],
  ["shared loads", "shared_load_requests", "shared_load_wavefronts", "wavefronts"],
  ["shared stores", "shared_store_requests", "shared_store_wavefronts", "wavefronts"],
  ["shared atomics", "shared_atomic_requests", "shared_atomic_wavefronts", "wavefronts"],
  ["local loads", "local_load_requests", "local_load_sectors", "sectors"],
  ["local stores", "local_store_requests", "local_store_sectors", "sectors"],
  ["constant loads", "constant_requests", "constant_addresses", "addresses"],
  ["texture requests", "texture_requests"],
  ["branches", "branches", "divergent_branches", "divergent"],
  ["barriers", "barriers"],
  ["instructions", "instructions"],
];

const activeLanesOf = (counts) => `${formatMean(counts.active_lanes, counts.instructions)} of 32`;

function chooseAccess(line, chosen) {
  show("accesses", line.samples.map((sample) =>
    choice(sample === chosen, () => chooseAccess(line, sample), sample.access.replace("_", " "))));
  showWarp(chosen);
}

function chooseLine(line) {
  for (const row of document.querySelectorAll("button.row")) {
    row.setAttribute("aria-pressed", row.line === line);
  }
  show("line-title", `${baseName(line.file)}:${line.line}`,
       html("small", {}, "one warp's request, and the line's exact counts"));
  show("line-counts",
    LINE_COUNTS.filter(([, requests]) => line[requests] > 0).map(([name, requests, cost, unit]) =>
      figure(name, formatCount(line[requests]) +
                   (cost ? ` (${formatCount(sum(line, cost))} ${unit})` : ""))),
    flopsOf(line) > 0 ? figure("flops", formatCount(flopsOf(line))) : [],
    figure("active lanes", activeLanesOf(line)));
  if (line.samples) return chooseAccess(line, greatest(line.samples, (s) => s.cost / s.ideal));
  show("accesses");
  show("warp", html("p", { class: "note" }, "This line uses neither global nor shared memory."));
}

function sourceRow(kernel, line, number, text, afterGap) {
  const attributes = { class: afterGap ? "row after-gap" : "row" };
  const rest = [html("span", { class: "number" }, number || ""), html("span", { class: "code" }, text)];
  if (!line) return html("div", attributes, html("span"), rest);
  const share = line.estimated_us / kernel.estimated_us;
  const warmth = Math.sqrt(share);
  const style = `background: hsl(${45 - 40 * warmth} 90% ${97 - 52 * warmth}%);` +
                (warmth > 0.7 ? "color: #fff" : "");
  const heat = html("span", { class: "heat", style }, share < 0.005 ? "·" : formatPercent(100 * share));
  const row = html("button", { ...attributes, click: () => chooseLine(line) }, heat, rest);
  return Object.assign(row, { line });
}

function showSource(kernel) {
  const lines = new Map(kernel.lines.map((line) => [`${line.line} ${line.file}`, line]));
  show("source", kernel.sources.flatMap(({ file, found, lines: excerpt }) => [
    html("h3", { title: file }, baseName(file), found || !file ? "" : " (the file was not found)"),
    ...excerpt.map(([number, text], i) =>
      sourceRow(kernel, lines.get(`${number} ${file}`), number, text,
                i > 0 && excerpt[i - 1][0] + 1 !== number)),
  ]));
}

function showFigures(kernel) {
  const hitRate = (percent, sectors) => (sectors > 0 ? `~${formatPercent(percent)}` : "–");
  show("figures",
    figure(kernel.count > 1 ? `longest of ${formatCount(kernel.count)} launches` : "launch", kernel.shape),
    figure("time", `~${formatTime(kernel.estimated_us)}`),
    figure("bound by", `~${kernel.bound}`),
    figure("occupancy", `~${formatPercent(kernel.occupancy_percent)}`),
    figure("active lanes", kernel.instructions > 0 ? activeLanesOf(kernel) : "–"),
    figure("flops per byte", String(Number(kernel.arithmetic_intensity.toPrecision(3)))),
    figure("L1 hits", hitRate(kernel.estimated_l1_hit_percent, kernel.global_load_sectors)),
    figure("L2 hits", hitRate(kernel.estimated_l2_hit_percent, kernel.estimated_l2_read_sectors)),
    figure("DRAM", `~${formatBytes(dramBytesOf(kernel))}`));
}

function chooseKernel(chosen, line) {
  show("kernels", report.kernels.map((kernel) =>
    fill(choice(kernel === chosen, () => chooseKernel(kernel),
                html("b", {}, kernel.kernel), ` ~${formatTime(kernel.estimated_us)}`),
         { title: kernel.kernel + kernel.shape }, [])));
  showFigures(chosen);
  showSource(chosen);
  showBounds(chosen);
  showRoofline(chosen, chooseKernel);
  showOccupancy(chosen);
  if (chosen.lines.length === 0) return;
  const drawable = chosen.lines.filter((each) => each.samples);
  chooseLine(line ?? greatest(drawable.length > 0 ? drawable : chosen.lines, (each) => each.estimated_us));
  const source = document.getElementById("source");
  source.scrollTop = source.querySelector("[aria-pressed=true]").offsetTop - source.clientHeight / 2;
}

function adviceItem(advice) {
  const isNamed = (line) => line.file === advice.file && line.line === advice.line;
  const kernel = report.kernels.find((each) =>
    each.kernel === advice.kernel && (!advice.file || each.lines.some(isNamed)));
  const click = () => {
    chooseKernel(kernel, kernel.lines.find(isNamed));
    window.scrollTo(0, 0);
  };
  return html("li", {}, html("b", {}, `~${formatTime(advice.estimated_gain_us)}`),
              kernel ? html("button", { click }, advice.problem) : html("span", {}, advice.problem),
              html("span", { class: "note" }, advice.remedy));
}

function showReport() {
  const totals = report.totals;
  document.title = `${report.title}: Heddle profile`;
  show("title", report.title);
  show("summary",
    `on a modelled ${report.gpu.name}: ~${formatTime(totals.estimated_us)}, with kernels ` +
    `~${formatTime(totals.estimated_kernel_us)} and PCIe ~${formatTime(totals.estimated_pcie_us)}. ` +
    "Counts are exact; ~ marks an estimate.",
    totals.unfinished_launches > 0
      ? html("b", { class: "bad" }, ` Launches that did not finish: ${totals.unfinished_launches}.`) : []);
  show("advice", report.advice.map(adviceItem));
  document.getElementById("advice-section").hidden = report.advice.length === 0;
  for (const part of document.querySelectorAll(".needs-kernel")) part.hidden = report.kernels.length === 0;
  if (report.kernels.length > 0) chooseKernel(report.kernels[0]);
  showTimeline();
  showTransfers();
}

showReport();
