// One request of one warp: its 32 lanes above, and below them the memory where they land. A row is
// 128 bytes: a cache line of four sectors, or one wavefront across the 32 banks.

const WARP = { width: 720, left: 76, cell: 20, lanesTop: 2, rowsTop: 100 };
const WASTED = "#f7cdc7";

const laneColour = (lane) => `hsl(${222 - lane * 3.2} 72% ${46 - lane * 0.5}%)`;
const byteX = (byte) => WARP.left + (byte * WARP.cell) / 4;

// Lanes that use the same bytes at the same time share a landing.
function land(landings, lane, row, byte) {
  const key = `${row} ${byte}`;
  if (!landings.has(key)) landings.set(key, { row, byte, lanes: [] });
  landings.get(key).lanes.push(lane);
}

const activeLanes = (sample) => range(LANES).filter((lane) => sample.offsets[lane] >= 0);

function layOutSectors(sample) {
  const lineOf = (lane) => Math.floor(sample.offsets[lane] / 128);
  const lines = [...new Set(activeLanes(sample).map(lineOf))].sort((a, b) => a - b);
  const landings = new Map();
  for (const lane of activeLanes(sample)) {
    land(landings, lane, lines.indexOf(lineOf(lane)), sample.offsets[lane] % 128);
  }
  const offset = (line) => (line < 7812 ? line * 128 : formatBytes(line * 128));
  const isFetched = (row, sector) =>
    [...landings.values()].some((at) => at.row === row && at.byte >> 5 === sector);
  return {
    rows: lines.map((line) => `+${offset(line)}`),
    columns: range(4).map((sector) => `sector ${sector}`),
    corner: "byte",
    colourOf: (row, sector) => (isFetched(row, sector) ? WASTED : COLOURS.pale),
    isFramed: isFetched,
    landings,
  };
}

// Each group of lanes gets as many wavefronts as its busiest bank has different words.
function layOutBanks(sample) {
  const landings = new Map();
  const conflicts = [];
  for (let first = 0; first < LANES; first += sample.group_lanes) {
    const base = conflicts.length;
    const queues = range(LANES).map(() => []);
    for (const lane of activeLanes(sample)) {
      if (lane < first || lane >= first + sample.group_lanes) continue;
      const word = sample.offsets[lane] >> 2;
      const queue = queues[word % LANES];
      const want = sample.access === "shared_atomic" ? lane : word;
      if (!queue.includes(want)) queue.push(want);
      const turn = queue.indexOf(want);
      conflicts[base + turn] = turn > 0;
      land(landings, lane, base + turn, sample.offsets[lane] % 128);
    }
  }
  return {
    rows: conflicts.map((_, row) => `wave ${row + 1}`),
    columns: range(LANES).map(String),
    corner: "bank",
    colourOf: (row) => (conflicts[row] ? WASTED : COLOURS.pale),
    isFramed: () => false,
    landings,
  };
}

function drawLanes(sample) {
  const middle = WARP.lanesTop + 12;
  const boxes = range(LANES).map((lane) => {
    const active = sample.offsets[lane] >= 0;
    return svg("g", { "data-lanes": lane },
      svg("rect", { x: byteX(4 * lane) + 1, y: WARP.lanesTop, width: WARP.cell - 2, height: 24,
                    rx: 4, fill: active ? laneColour(lane) : COLOURS.pale }),
      label(byteX(4 * lane + 2), middle, lane, "middle",
            { class: active ? "inverse" : "", style: "font-size: 11px" }),
      tip(`lane ${lane}: ${active ? `byte +${sample.offsets[lane]}` : "idle"}`));
  });
  return [label(WARP.left - 8, middle, "lane", "end", { class: "strong" }), ...boxes];
}

function drawMemory(layout, rowHeight) {
  const width = (LANES * WARP.cell) / layout.columns.length;
  const small = { style: `font-size: ${Math.min(13, rowHeight - 1)}px` };
  const bottom = WARP.rowsTop + layout.rows.length * rowHeight + 10;
  const rows = layout.rows.flatMap((name, row) => {
    const y = WARP.rowsTop + row * rowHeight;
    const cells = layout.columns.map((_, column) =>
      svg("rect", { x: WARP.left + column * width + 0.5, y, width: width - 1,
                    height: rowHeight - 1, fill: layout.colourOf(row, column) }));
    return [label(WARP.left - 8, y + rowHeight / 2, name, "end", small), ...cells];
  });
  const columns = layout.columns.map((name, column) =>
    label(WARP.left + (column + 0.5) * width, bottom, name, "middle", { style: "font-size: 11px" }));
  return [...rows, ...columns, label(WARP.left - 8, bottom, layout.corner, "end", { class: "strong" })];
}

// An outline for each sector that the request pays for.
function drawFrames(layout, rowHeight) {
  const width = (LANES * WARP.cell) / layout.columns.length;
  return layout.rows.flatMap((_, row) =>
    range(layout.columns.length).filter((column) => layout.isFramed(row, column)).map((column) =>
      svg("rect", { class: "frame", x: WARP.left + column * width, y: WARP.rowsTop + row * rowHeight - 0.5,
                    width, height: rowHeight, "stroke-width": rowHeight / 18 })));
}

function drawLandings(sample, layout, rowHeight) {
  const width = (sample.bytes * WARP.cell) / 4;
  const links = [];
  const boxes = [];
  for (const { row, byte, lanes } of layout.landings.values()) {
    const x = byteX(byte) + width / 2;
    const y = WARP.rowsTop + row * rowHeight;
    for (const lane of lanes) {
      const from = byteX(4 * lane + 2);
      const top = WARP.lanesTop + 24;
      const bend = (top + y) / 2;
      links.push(svg("path", { class: "link", "data-lanes": lane, stroke: laneColour(lane),
                               d: `M${from} ${top}C${from} ${bend} ${x} ${bend} ${x} ${y}` }));
    }
    const name = lanes.length > 1 ? `×${lanes.length}` : lanes[0];
    boxes.push(svg("g", { "data-lanes": lanes.join(" ") },
      svg("rect", { x: byteX(byte) + 0.5, y, width: width - 1, height: rowHeight - 1,
                    fill: laneColour(lanes[0]) }),
      sample.bytes < 4 ? [] : label(x, y + rowHeight / 2, name, "middle",
                                    { class: "inverse", style: "font-size: 10px" }),
      tip(`lane ${lanes.join(", ")}`)));
  }
  return [...links, ...boxes];
}

// Pointing at a lane or a landing fades all the others.
function pointAt(event) {
  const lanesOf = (element) => element?.dataset.lanes.split(" ") ?? [];
  const pointed = lanesOf(event.target.closest("[data-lanes]"));
  event.currentTarget.classList.toggle("pointing", pointed.length > 0);
  for (const element of event.currentTarget.querySelectorAll("[data-lanes]")) {
    element.classList.toggle("pointed", lanesOf(element).some((lane) => pointed.includes(lane)));
  }
}

function showWarp(sample) {
  const shared = sample.access.startsWith("shared");
  const layout = shared ? layOutBanks(sample) : layOutSectors(sample);
  const rowHeight = Math.max(11, Math.min(36, 260 / layout.rows.length));
  const height = WARP.rowsTop + layout.rows.length * rowHeight + 20;
  const cost = plural(sample.cost, shared ? "wavefront" : "sector");
  const picture = canvas(WARP.width, height, `32 lanes landing on ${cost}`,
    drawMemory(layout, rowHeight), drawLandings(sample, layout, rowHeight),
    drawFrames(layout, rowHeight), drawLanes(sample));
  fill(picture, { pointerover: pointAt, pointerleave: pointAt }, []);
  const wasteful = sample.cost > sample.ideal;
  const key = shared
    ? "A bank gives one word in each wavefront. Red rows are conflicts."
    : "Memory moves whole 32-byte sectors. Red bytes are moved, but not used.";
  show("warp",
    html("p", { class: "verdict" },
      `${plural(activeLanes(sample).length, "lane")} × ${plural(sample.bytes, "byte")}: `,
      html("b", { class: wasteful ? "bad" : "good" }, cost),
      wasteful ? ` where ${sample.ideal} would do` : ", the fewest possible"),
    picture,
    html("p", { class: "note" },
      `${key} This is the line's costliest request: warp ${sample.warp} of block ${sample.block}.`));
}
