// The report, and what all parts of the page share. Strings reach the page only through these
// helpers, which make text nodes of them.
"use strict";

const report = JSON.parse(document.getElementById("report").textContent);
const LANES = 32;
const COLOURS = { blue: "#1f62c9", red: "#cf3a2b", grey: "#9aa5b4", pale: "#eef1f5" };

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat());
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const canvas = (width, height, label, ...children) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label }, ...children);

const label = (x, y, text, anchor = "middle", attributes = {}) =>
  svg("text", { x, y, "text-anchor": anchor, "dominant-baseline": "central", ...attributes }, text);

const tip = (text) => svg("title", {}, text);

function show(id, ...children) {
  document.getElementById(id).replaceChildren(...children.flat());
}

const figure = (name, value, attributes = {}) =>
  html("div", {}, html("dt", {}, name), html("dd", attributes, value));

const choice = (chosen, click, ...children) =>
  html("button", { "aria-pressed": chosen, click }, ...children);

function scaled(value, units) {
  let unit = 0;
  for (; value >= 999.5 && unit + 1 < units.length; ++unit) value /= 1000;
  return Number(value.toPrecision(3)) + units[unit];
}

const formatTime = (us) => scaled(Math.round(us * 100) / 100, [" µs", " ms", " s"]);
const formatBytes = (bytes) => scaled(bytes, [" B", " kB", " MB", " GB", " TB"]);
const formatCount = (count) =>
  count < 1e6 ? count.toLocaleString("en") : scaled(count, ["", "k", "M", "G", "T"]);
const formatMean = (sum, count) => String(Math.round((10 * sum) / count) / 10);
const formatPercent = (percent) => `${Math.round(percent)}%`;
const plural = (count, name) => `${formatCount(count)} ${name}${count === 1 ? "" : "s"}`;
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1) || "(no source line)";
const range = (count) => Array.from({ length: count }, (_, i) => i);
const greatest = (list, measure) => list.reduce((a, b) => (measure(b) > measure(a) ? b : a));

// The report leaves out most counts that are zero.
const sum = (counts, ...names) => names.reduce((total, name) => total + (counts[name] ?? 0), 0);
const flopsOf = (counts) =>
  sum(counts, "half_flops", "single_flops", "double_flops", "tensor_flops");
const dramBytesOf = (counts) =>
  sum(counts, "estimated_dram_read_bytes", "estimated_dram_write_bytes");
