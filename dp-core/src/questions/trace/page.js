"use strict";
const PLAY_INTERVAL_MS = 600;
const LONGEST_PLAY_MS = 60000;
const SLICES_SHOWN_TOGETHER = 6;
const LOG_LINES = 12;
const LONGEST_LIST = 24;

const byId = (id) => document.getElementById(id);
const [tables, cellData, gridData, stepData, notice] = JSON.parse(byId("trace").textContent);
const cells = cellData.map(([name, sentinel]) => ({ name, sentinel, stores: [] }));
const steps = stepData.map(([action, cell, caller, text, reads, value], at) => {
  const step = { at, action, cell: cells[cell], caller, text, value };
  step.reads = reads.map(([read, flows]) => ({ cell: cells[read], flows }));
  if (action === "Store" || action === "Fail") step.cell.stores.push(step);
  return step;
});
const last = Math.max(steps.length - 1, 0);
let position = 0;
let timer = null;

function append(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

function drawGrid([table, title, rows, columns, members]) {
  const frame = append(byId("grids"), "div");
  const body = append(frame, "table", "", { className: columns.length > 14 || rows.length > 14 ? "dense" : "" });
  const head = append(body, "tr");
  append(head, "th", title, { className: "name" });
  columns.forEach((label) => append(head, "th", label, { scope: "col" }));
  const grid = { frame, isOneOfMany: gridData.filter(([other]) => other === table).length > SLICES_SHOWN_TOGETHER };
  rows.forEach((label, row) => {
    const line = append(body, "tr");
    append(line, "th", label, { scope: "row" });
    for (const member of members.slice(row * columns.length, (row + 1) * columns.length)) {
      const box = append(line, "td", "", { className: "blank", title: cells[member]?.name ?? "" });
      if (member !== null) Object.assign(cells[member], { box, grid });
    }
  });
  return grid;
}

const storeOf = (cell, at) => cell.stores.findLast((step) => step.at <= at);

// The cell and those that its value came from, depth first, each once.
function pathFrom(start, at) {
  const path = new Set();
  for (const pending = [start]; pending.length > 0; ) {
    const cell = pending.pop();
    if (path.has(cell) || cell.sentinel !== null) continue;
    path.add(cell);
    (storeOf(cell, at)?.reads ?? []).toReversed().forEach((read) => read.flows && pending.push(read.cell));
  }
  return path;
}

function pathAt(step) {
  const isAnswer = ({ action }) => action === "Answer" || action === "Path";
  const asked = step.at === last ? steps.findLast(({ action }) => action === "Path") : undefined;
  return isAnswer(step) ? pathFrom((asked ?? step).cell, step.at) : new Set();
}

// The visits that have not ended, innermost first.
function stackAt(step) {
  const stack = step.action === "Visit" ? [step] : [];
  for (let visit = steps[step.caller]; visit; visit = steps[visit.caller]) stack.push(visit);
  return stack;
}

function showCells(step, stack, path) {
  const marks = new Map();
  const mark = (cell, name) => marks.set(cell, `${marks.get(cell) ?? ""} ${name}`);
  stack.forEach((visit) => mark(visit.cell, "waiting"));
  path.forEach((cell) => mark(cell, "path"));
  step.reads.forEach((read) => mark(read.cell, read.flows ? "read winner" : "read"));
  if (step.cell && path.size === 0) mark(step.cell, "current");
  for (const cell of cells) {
    const store = storeOf(cell, step.at);
    const kind = cell.sentinel !== null ? "sentinel" : store?.action === "Fail" ? "failed" : "";
    const [text, classes] = [cell.sentinel ?? (store ? (store.value ?? "fault") : ""), kind + (marks.get(cell) ?? "")];
    if (cell.box.textContent !== text) cell.box.textContent = text;
    if (cell.box.className !== classes) cell.box.className = classes;
  }
  const involved = [step.cell ?? steps[step.at - 1]?.cell, ...step.reads.map((read) => read.cell), ...path];
  const inUse = new Set(involved.map((cell) => cell?.grid));
  grids.forEach((grid) => (grid.frame.hidden = grid.isOneOfMany && !byId("all-slices").checked && !inUse.has(grid)));
  if (step.cell) scrollWithin(step.cell.grid.frame, step.cell.box);
}

function scrollWithin(frame, box) {
  const [outer, inner] = [frame.getBoundingClientRect(), box.getBoundingClientRect()];
  if (inner.left < outer.left || inner.right > outer.right) frame.scrollLeft += inner.left - outer.left - outer.width / 2;
  if (inner.top < outer.top || inner.bottom > outer.bottom) frame.scrollTop += inner.top - outer.top - outer.height / 2;
}

function showLists(step, stack, path) {
  const link = (list, target, text, properties) => append(list, "li", text, { onclick: () => jump(target.at), ...properties });
  byId("stack").replaceChildren();
  stack.slice(0, LONGEST_LIST).forEach((visit) => link(byId("stack"), visit, visit.cell.name));
  if (stack.length > LONGEST_LIST) link(byId("stack"), stack[LONGEST_LIST], `${stack.length - LONGEST_LIST} more`);
  byId("log").replaceChildren();
  const first = Math.max(0, Math.min(step.at - LOG_LINES + 4, steps.length - LOG_LINES));
  for (const line of steps.slice(first, first + LOG_LINES)) {
    const className = line === step ? "now" : line.at > step.at ? "later" : "";
    link(byId("log"), line, line.text, { className, value: line.at + 1 });
  }
  const names = [...path].slice(0, LONGEST_LIST).map((cell) => cell.name);
  const rest = path.size > names.length ? ` and ${path.size - names.length} more` : "";
  Object.assign(byId("path"), { hidden: path.size === 0, textContent: `Path: ${names.join(", ")}${rest}` });
}

function show(at) {
  position = Math.max(0, Math.min(at, last));
  const step = steps[position];
  if (!step) return;
  const [stack, path] = [stackAt(step), pathAt(step)];
  byId("slider").value = position;
  byId("count").textContent = `${position + 1} / ${steps.length}`;
  Object.assign(byId("step"), { textContent: step.text, className: /Fail|Fault/.test(step.action) ? "failed" : "" });
  byId("fault").hidden = !fault || step === fault;
  showCells(step, stack, path);
  showLists(step, stack, path);
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(at) {
  pause();
  show(at);
}

function togglePlay() {
  if (timer !== null) return pause();
  if (position === last) show(0);
  byId("play").textContent = "Pause";
  timer = setInterval(() => {
    show(position + 1);
    if (position === last) pause();
  }, Math.min(PLAY_INTERVAL_MS, LONGEST_PLAY_MS / steps.length));
}

const grids = gridData.map(drawGrid);
const fault = steps.findLast(({ action }) => action === "Fault");
const functions = [...new Set(tables.map(([name]) => name))].join(", ") || "dp!";
byId("title").textContent = functions;
document.title = `${functions}: trace`;
byId("step").textContent = "No steps: no #[dp(trace)] function computed a cell.";
byId("fault").textContent = fault?.text ?? "";
Object.assign(byId("notice"), { hidden: notice === null, textContent: notice });
byId("calls").hidden = byId("waiting-key").hidden = !steps.some(({ action }) => action === "Visit");
byId("slices").hidden = !grids.some((grid) => grid.isOneOfMany);
byId("slider").max = last;

for (const { box, stores } of cells.filter((cell) => cell.stores.length > 0)) {
  box.dataset.step = stores.at(-1).at;
  box.onclick = () => jump(stores.at(-1).at);
}
byId("back").onclick = () => jump(position - 1);
byId("next").onclick = () => jump(position + 1);
byId("play").onclick = togglePlay;
byId("slider").oninput = (event) => jump(Number(event.target.value));
byId("all-slices").onchange = () => show(position);
addEventListener("keydown", (event) => {
  const target = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: last }[event.key];
  const plays = event.key === " " && !event.target.matches?.("button, [type=checkbox]");
  if (event.altKey || event.ctrlKey || event.metaKey || (target === undefined && !plays)) return;
  event.preventDefault();
  if (plays) togglePlay();
  else jump(target);
});
const showLinkedStep = () => jump(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
addEventListener("hashchange", showLinkedStep);
showLinkedStep();
