// The host, the copy engines and the streams, against time.

const TIMELINE = { width: 1400, left: 150, right: 1390, top: 26, row: 34 };
const ACTIVITIES = {
  kernel: { name: "kernel", colour: COLOURS.blue },
  to_device: { name: "copy to the device", colour: "#17794b" },
  to_host: { name: "copy to the host", colour: "#c26a00" },
  on_device: { name: "copy or fill on one side", colour: "#0f8594" },
  migration: { name: "page faults", colour: "#8a45c4" },
  call: { name: "host makes a call", colour: "#566273" },
  wait: { name: "host waits", colour: "#d5dbe3", isPale: true },
};

// Round numbers from `from` to `to`, about ten of them.
function ticks(from, to) {
  const power = 10 ** Math.floor(Math.log10((to - from) / 10));
  const step = [1, 2, 5, 10].map((n) => n * power).find((n) => (to - from) / n <= 10);
  const first = Math.ceil(from / step);
  return range(Math.floor(to / step) - first + 1).map((i) => (first + i) * step);
}

function drawSpan(span, y, xOf) {
  const { colour, isPale } = ACTIVITIES[span.activity];
  const x = Math.max(xOf(span.start_us), TIMELINE.left);
  const width = Math.max(Math.min(xOf(span.end_us), TIMELINE.right) - x - 0.5, 1.5);
  const name = span.count > 1 ? `${span.name} ×${formatCount(span.count)}` : span.name;
  const text = span.bytes ? `${name}, ${formatBytes(span.bytes)}` : name;
  // A span that joins many is as tall as it is busy.
  const busy = span.end_us - span.start_us - (span.idle_us ?? 0);
  const height = Math.max(((TIMELINE.row - 6) * busy) / (span.end_us - span.start_us) || 0, 2);
  const box = svg("rect", { x, y: y + TIMELINE.row - 3 - height, width, height, fill: colour },
    tip(`${text}\n~${formatTime(busy)} from ${formatTime(span.start_us)}`));
  const room = Math.floor((width - 8) / 8);
  if (room < 4 || height < TIMELINE.row / 2) return [box];
  const shown = text.length <= room ? text
    : span.bytes ? formatBytes(span.bytes) : `${text.slice(0, room - 1)}…`;
  return [box, label(x + width / 2, y + TIMELINE.row / 2, shown, "middle",
                     { class: isPale ? "" : "inverse" })];
}

function showTimeline(from = 0, to = report.totals.estimated_us) {
  const tracks = report.estimated_timeline;
  if (to <= from) return show("timeline", html("p", { class: "note" }, "The GPU had no work."));
  const { left, right, top, row, width } = TIMELINE;
  const height = top + tracks.length * row + 4;
  const xOf = (us) => left + ((us - from) / (to - from)) * (right - left);
  const [unit, name] = to >= 1e6 ? [1e6, "s"] : to >= 1e3 ? [1e3, "ms"] : [1, "µs"];
  const axis = ticks(from, to).flatMap((us) => [
    svg("line", { class: "grid", x1: xOf(us), x2: xOf(us), y1: top - 6, y2: height }),
    label(xOf(us), 9, `${Number((us / unit).toPrecision(9))} ${name}`,
          xOf(us) > right - 30 ? "end" : "middle"),
  ]);
  const rows = tracks.flatMap((track, i) => [
    label(left - 10, top + (i + 0.5) * row, track.name, "end", { class: "strong" }),
    svg("g", {}, track.spans.filter((span) => span.end_us > from && span.start_us < to)
      .flatMap((span) => drawSpan(span, top + i * row, xOf))),
  ]);
  const band = svg("rect", { y: top, height: height - top, fill: COLOURS.blue, opacity: 0.2 });
  const picture = canvas(width, height, "Timeline", axis, rows, band);

  let start = null;
  const pointerX = (event) => {
    const box = picture.getBoundingClientRect();
    return Math.min(Math.max(((event.clientX - box.left) / box.width) * width, left), right);
  };
  const usOf = (x) => from + ((x - left) / (right - left)) * (to - from);
  const dragged = (event) => [start, pointerX(event)].sort((a, b) => a - b);
  show("timeline", fill(picture, {
    pointerdown: (event) => {
      start = pointerX(event);
      picture.setPointerCapture(event.pointerId);
    },
    pointermove: (event) => {
      if (start === null) return;
      const [low, high] = dragged(event);
      fill(band, { x: low, width: high - low }, []);
    },
    pointerup: (event) => {
      const [low, high] = dragged(event);
      if (start !== null && high - low > 4 && usOf(high) - usOf(low) > 0.1) {
        showTimeline(usOf(low), usOf(high));
      }
      start = null;
      band.removeAttribute("width");
    },
    dblclick: () => showTimeline(),
  }, []));
}

function showTransfers() {
  const used = new Set(
    report.estimated_timeline.flatMap((track) => track.spans.map((span) => span.activity)));
  show("legend", Object.entries(ACTIVITIES).filter(([key]) => used.has(key)).map(([, activity]) =>
    html("span", {}, html("i", { style: `background: ${activity.colour}` }), activity.name)));
  show("transfers",
    report.transfers.map((sum) => figure(`${sum.name} ×${formatCount(sum.count)}`,
      `${formatBytes(sum.bytes)} in ~${formatTime(sum.estimated_us)}`)),
    report.library_calls.map((call) =>
      figure(`${call.name} ×${formatCount(call.count)}`, `~${formatTime(call.estimated_us)}`)));
}
