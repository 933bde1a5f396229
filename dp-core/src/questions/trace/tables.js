// The trace, and its tables as elements. Every text of the user's goes through `append` or `textContent`.
"use strict";
const SHOWN_TOGETHER = 6;
const LONGEST_ROOMY_AXIS = 14;
const WIDEST_TEXT = 22;
const MOST_BLANKS = 5000;

const byId = (id) => document.getElementById(id);
const [callData, tableData, cellData, gridData, stepData, notice] = JSON.parse(byId("trace").textContent);
const calls = callData.map(([name, given, returned]) => ({ name, given, returned, inputs: new Map() }));
const tables = tableData.map(([call, indices, clauses, modulus, bound, inputs]) => {
  const table = { call: calls[call], indices, clauses, modulus, bound, readers: new Set(), grids: [] };
  table.inputs = inputs.map(([source, dimensions, values]) => ({ source, dimensions, values: shared(table, source, values) }));
  return table;
});
const cells = cellData.map(([table, name, indices, sentinel]) => ({ table: tables[table], name, indices, sentinel, stores: [] }));
const steps = stepData.map(([action, call, cell, caller, text, reads, value, clause, notes, names], at) => {
  const step = { at, action, call: calls[call], cell: cells[cell], caller, text, value, clause, notes, names };
  step.reads = reads.map(([read]) => cells[read]);
  step.winners = step.reads.filter((_, position) => reads[position][1]);
  if (["Store", "Fail", "Inherit"].includes(action)) step.cell.stores.push(step);
  if (action === "Store") step.winners.forEach((winner) => winner.table.readers.add(step.cell.table));
  if (step.call) step.call.last = step;
  return step;
});
const shownCalls = calls.filter((call) => call.last);

// The tables of one call share an input that they write alike.
function shared({ call }, source, values) {
  if (!call.inputs.has(source)) call.inputs.set(source, new Map());
  values.forEach(([indices, text]) => call.inputs.get(source).set(JSON.stringify(indices), { indices, text: text.replace(/^'(.)'$/u, "$1") }));
  return call.inputs.get(source);
}

const inputAt = (input, cell) => cell && input.values.get(JSON.stringify(input.dimensions.map((at) => cell.indices[at])));
const widthOf = (texts) => Math.min(WIDEST_TEXT, texts.reduce((widest, text) => Math.max(widest, text.length), 2));
const textOf = (cell, store) => cell.sentinel ?? store?.value ?? (store ? (store.action === "Fail" ? "fault" : "!") : "");

function callName(call) {
  const number = shownCalls.length > 1 ? `${shownCalls.indexOf(call) + 1}. ` : "";
  return `${number}${call.name}(${call.given.map((text) => (text.length > 40 ? `${text.slice(0, 36)} ...` : text)).join(", ")})`;
}

function append(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

// A table that scrolls under its headings. `drawBox` adds the element of one row and column.
function drawFrame(call, title, rows, columns, drawBox) {
  const isLarge = Math.max(rows.length, columns.length) > LONGEST_ROOMY_AXIS;
  const frame = append(call.section, "div", "", { className: isLarge ? "frame large" : "frame" });
  const table = append(frame, "table", "", { className: isLarge ? "dense" : "" });
  const [head, body] = [append(table, "thead"), append(table, "tbody")];
  const top = append(head, "tr");
  append(top, "th", title, { className: "name" });
  columns.forEach((label) => append(top, "th", label, { scope: "col" }));
  rows.forEach((label, row) => {
    const line = append(body, "tr");
    append(line, "th", label, { scope: "row" });
    columns.forEach((_, column) => drawBox(line, row, column));
  });
  return { frame, head, body };
}

function drawGrid([number, title, rows, columns, members, isList]) {
  const table = tables[number];
  const byRow = rows.map((_, row) => members.slice(row * columns.length, (row + 1) * columns.length).map((at) => cells[at]));
  const byColumn = columns.map((_, column) => byRow.map((row) => row[column]));
  const widths = byColumn.map((column) => widthOf(column.filter(Boolean).map((cell) => textOf(cell, cell.stores.at(-1)))));
  const grid = drawFrame(table.call, title, rows, columns, (line, row, column) => {
    const cell = byRow[row][column];
    const box = append(line, "td", "", { className: "box blank", title: cell?.name ?? "" });
    if (row === 0) box.style.setProperty("--letters", widths[column]);
    if (cell) cell.box = box;
  });
  byRow.flat().forEach((cell) => cell && (cell.grid = grid));
  table.grids.push(grid);
  Object.assign(grid, { byRow, table });
  if (!isList) drawLabels(grid, byColumn);
  return grid;
}

// The inputs that one index decides: above the columns, beside the rows, or once for a whole slice.
function drawLabels({ head, body, byRow, table }, byColumn) {
  const across = table.indices.length - 1;
  const headings = (text, properties) => append(append(head, "tr"), "th", text, properties);
  let corner = null;
  for (const input of table.inputs.filter(({ dimensions, values }) => dimensions.length === 1 && values.size > 0)) {
    const label = (line) => inputAt(input, line.find(Boolean))?.text ?? "";
    if (input.dimensions[0] === across) {
      const line = headings(input.source, { className: "label", scope: "row" }).parentNode;
      byColumn.forEach((column) => append(line, "th", label(column), { className: "label", scope: "col" }));
    } else if (input.dimensions[0] === across - 1) {
      corner ??= headings("");
      const [labels, places] = [[input.source, ...byRow.map(label)], [corner, ...[...body.rows].map((row) => row.firstChild)]];
      const width = `clamp(${widthOf(labels.slice(1))}ch, 14cqw, ${widthOf(labels)}ch)`;
      labels.forEach((text, at) => (append(places[at], "span", text, { className: "label", title: text }).style.width = width));
    } else {
      headings(`${input.source} = ${label(byRow.flat())}`, { className: "label" });
    }
  }
  if (corner) head.append(corner.parentNode);
}

// An input that two indices decide.
function drawInput(table, { source, dimensions, values }) {
  const entries = [...values.values()];
  if (dimensions.length !== 2 || entries.length === 0 || entries[0].box) return;
  const [rows, columns] = [0, 1].map((at) => [...new Set(entries.map(({ indices }) => indices[at]))].sort((a, b) => a - b));
  if (rows.length * columns.length > 5 * entries.length + MOST_BLANKS) return;
  const headings = (labels, at) => labels.map((label, position) => (position ? label : `${table.indices[dimensions[at]]}=${label}`));
  const grid = drawFrame(table.call, source, headings(rows, 0), headings(columns, 1), (line, row, column) => {
    const entry = values.get(JSON.stringify([rows[row], columns[column]]));
    const box = append(line, "th", entry?.text ?? "", { className: entry ? "box" : "box blank", role: "cell" });
    box.style.setProperty("--letters", 2);
    if (entry) entry.box = box;
  });
  entries.forEach((entry) => (entry.grid = grid));
}

// Scrolls the box into its frame, clear of the headings, and the frame into the page.
function reveal({ box, grid: { frame, head } }) {
  frame.style.scrollPadding = `${head.offsetHeight + 8}px 8px 8px ${box.parentNode.firstChild.offsetWidth + 8}px`;
  for (const element of [frame, box]) element.scrollIntoView({ block: "nearest", inline: "nearest" });
}

for (const call of shownCalls) {
  call.section = append(byId("grids"), "section");
  if (shownCalls.length > 1) append(call.section, "h2", callName(call));
}
const grids = gridData.filter(([table]) => tables[table].call.last).map(drawGrid);
tables.forEach((table) => table.call.last && table.inputs.forEach((input) => drawInput(table, input)));
for (const { section } of shownCalls) section.style.setProperty("--abreast", Math.min(2, section.querySelectorAll(".large").length));
