// The three charts about the chosen kernel.

const CHART = { width: 440, height: 290, left: 56, right: 420, top: 12, bottom: 244 };

function axes(xTicks, yTicks, xName, yName) {
  const { left, right, top, bottom } = CHART;
  const middle = (top + bottom) / 2;
  return [
    ...xTicks.flatMap(([x, text]) => [
      svg("line", { class: "grid", x1: x, x2: x, y1: top, y2: bottom }), label(x, bottom + 12, text)]),
    ...yTicks.flatMap(([y, text]) => [
      svg("line", { class: "grid", x1: left, x2: right, y1: y, y2: y }), label(left - 6, y, text, "end")]),
    label((left + right) / 2, bottom + 34, xName),
    label(8, middle, yName, "middle", { transform: `rotate(-90 8 ${middle})` }),
  ];
}

const polyline = (points, stroke, attributes = {}) =>
  svg("polyline", { points: points.join(" "), fill: "none", stroke, "stroke-width": 2.5, ...attributes });

const dot = (cx, cy, chosen, text, attributes = {}) =>
  svg("circle", { cx, cy, r: chosen ? 7 : 4.5, fill: chosen ? COLOURS.red : COLOURS.grey,
                  stroke: "#fff", "stroke-width": 1.5, ...attributes }, tip(text));

function showBounds(kernel) {
  const parts = kernel.resources.filter(([, us]) => us > 0);
  const longest = Math.max(...parts.map(([, us]) => us));
  const [left, room] = [150, 215];
  const row = Math.min(44, CHART.height / parts.length);
  show("bounds", canvas(CHART.width, CHART.height, `Bound by ${kernel.bound}`,
    parts.flatMap(([name, us], i) => {
      const [y, width] = [(i + 0.5) * row, Math.max((us / longest) * room, 1)];
      const style = { class: name === kernel.bound ? "strong" : "" };
      return [
        label(left - 8, y, name, "end", style),
        svg("rect", { x: left, y: y - 12, width, height: 24, rx: 2,
                      fill: name === kernel.bound ? COLOURS.red : COLOURS.grey }),
        label(left + width + 6, y, formatTime(us), "start", style),
      ];
    })));
}

// Bytes are those that threads ask for, so caches can lift a kernel above DRAM's slope.
function showRoofline(chosen, choose) {
  const { left, right, top, bottom } = CHART;
  const usesTensors = report.kernels.some((kernel) => kernel.tensor_flops > 0);
  const roofs = [["float", report.single_gflops], ["double", report.double_gflops],
                 ...(usesTensors ? [["tensor", report.tensor_gflops]] : [])];
  const highest = Math.max(...roofs.map(([, gflops]) => gflops));
  const [xLow, xHigh, yLow, yHigh] = [-2, 3, 0, Math.ceil(Math.log10(highest) + 0.3)];
  const share = (value, low, high) =>
    Math.min(Math.max((Math.log10(value) - low) / (high - low), 0), 1);
  const xOf = (intensity) => left + share(intensity, xLow, xHigh) * (right - left);
  const yOf = (gflops) => bottom - share(gflops, yLow, yHigh) * (bottom - top);
  const decades = (low, high, place) => range(high - low + 1).map((i) => 10 ** (low + i))
    .map((value) => [place(value), scaled(value, ["", "k", "M"])]);
  const slopes = [["DRAM", report.gpu.dram_gb_s], ["L1", report.l1_gb_s]];
  const dashed = { "stroke-width": 1.2, "stroke-dasharray": "4 3" };
  const point = (intensity, gflops) => [xOf(intensity), yOf(gflops)];
  const lines = [
    ...roofs.flatMap(([name, gflops], i) => [
      polyline([point(gflops / report.l1_gb_s, gflops), [right, yOf(gflops)]], COLOURS.blue,
               i === 0 ? {} : dashed),
      label(right - 4, yOf(gflops) + (name === "double" ? 11 : -11), `${name} peak`, "end"),
    ]),
    ...slopes.flatMap(([name, rate], i) => [
      polyline([point(10 ** xLow, rate * 10 ** xLow), point(highest / rate, highest)], COLOURS.blue,
               i === 0 ? {} : dashed),
      label(xOf(0.03), yOf(0.03 * rate) + (i === 0 ? 14 : -14), name, i === 0 ? "start" : "end"),
    ]),
  ];
  const dots = [...report.kernels.filter((kernel) => kernel !== chosen), chosen]
    .filter((kernel) => flopsOf(kernel) > 0).map((kernel) => {
      const gflops = flopsOf(kernel) / kernel.estimated_us / 1e3;
      return dot(xOf(kernel.arithmetic_intensity || Infinity), yOf(gflops), kernel === chosen,
                 `${kernel.kernel}: ~${scaled(gflops, [" GFLOP/s", " TFLOP/s"])}`,
                 { click: () => choose(kernel), cursor: "pointer" });
    });
  const remark = flopsOf(chosen) === 0 ? "This kernel does no floating-point work." : "";
  show("roofline", canvas(CHART.width, CHART.height, "Roofline",
    axes(decades(xLow, xHigh, xOf), decades(yLow, yHigh, yOf), "flops for each byte of global memory", "GFLOP/s"),
    lines, dots,
    label((left + right) / 2, bottom - 18, remark, "middle", { class: "strong" })));
}

function showOccupancy(kernel) {
  const { left, right, top, bottom } = CHART;
  const xOf = (threads) => left + (threads / 1024) * (right - left);
  const yOf = (percent) => bottom - (percent / 100) * (bottom - top);
  const points = kernel.occupancy_by_size.map((percent, i) => [xOf((i + 1) * LANES), yOf(percent)]);
  show("occupancy", canvas(CHART.width, CHART.height, "Occupancy against block size",
    axes(range(5).map((i) => [xOf(256 * i), 256 * i]), range(5).map((i) => [yOf(25 * i), `${25 * i}%`]),
         "threads in a block", "warps resident"),
    polyline(points, COLOURS.blue, { "stroke-linejoin": "round" }),
    dot(xOf(kernel.block_threads), yOf(kernel.occupancy_percent), true,
        `${kernel.block_threads} threads: ${formatPercent(kernel.occupancy_percent)}`),
    label((left + right) / 2, bottom - 36, `Limited by ${kernel.limit}`, "middle", { class: "strong" }),
    label((left + right) / 2, bottom - 16,
          `~${kernel.estimated_registers} registers, ${formatBytes(kernel.shared_bytes)} shared`)));
}
