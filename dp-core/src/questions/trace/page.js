// What each step shows, and the controls.
const PLAY_INTERVAL_MS = 600;
const LONGEST_PLAY_MS = 60000;
const ADDRESS_DELAY_MS = 150;
const LOG_LINES = 12;
const LONGEST_STACK = 24;

const last = Math.max(steps.length - 1, 0);
let position = 0;
let timer = null;
let addressTimer = null;

const storeOf = (cell, at) => cell.stores.findLast((step) => step.at <= at);
const winnersOf = (cell, at) => storeOf(cell, at)?.winners ?? [];

// A fault's message names the cell where it began.
for (const step of steps.filter(({ action, cell }) => action === "Fault" && !cell)) {
  const isNamed = ({ table, name }) => table.call === step.call && step.text.startsWith(`fault: \`${step.call.name}\`: ${name} `);
  step.cell = cells.find((cell) => cell.box && isNamed(cell));
}
const faults = steps.filter(({ action }) => action === "Fault");

// Where an answer came from. `path` has the cells of its own table, in the order of `t.path(..)`. It is empty if a value
// on the way combines several such cells and the answer asks for no way itself. `all` has every cell that contributes.
function wayAt({ action, cell, winners, at }) {
  const start = action === "Return" ? winners.length === 1 && winners[0] : ["Answer", "Path"].includes(action) && cell;
  if (!start) return { path: [], all: new Set() };
  const leadsBack = new Set([start.table]);
  leadsBack.forEach((table) => table.readers.forEach((reader) => leadsBack.add(reader)));
  const all = new Set();
  let forks = false;
  for (const pending = [start]; pending.length > 0; ) {
    const next = pending.pop();
    if (all.has(next) || next.sentinel !== null) continue;
    all.add(next);
    forks ||= new Set(winnersOf(next, at).filter((winner) => leadsBack.has(winner.table))).size > 1;
    winnersOf(next, at).toReversed().forEach((winner) => pending.push(winner));
  }
  const isAsked = action !== "Answer" && cell;
  return { start, all, path: forks && !isAsked ? [] : [...all].filter(({ table }) => table === start.table) };
}

// The visits that have not ended, innermost first.
function stackAt(step) {
  const stack = step.action === "Visit" ? [step] : [];
  for (let visit = steps[step.caller]; visit; visit = steps[visit.caller]) stack.push(visit);
  return stack;
}

function showCells(step, stack, { start, path, all }) {
  const marks = new Map();
  const mark = (name) => (cell) => marks.set(cell, (marks.get(cell) ?? new Set()).add(name));
  const inputsOf = (cell) => cell.table.inputs.map((input) => inputAt(input, cell)).filter((entry) => entry?.box);
  const withInputs = (cell) => [cell, ...inputsOf(cell)];
  stack.map((visit) => visit.cell).forEach(mark("waiting"));
  path.flatMap(withInputs).forEach(mark("path"));
  [...all].filter((cell) => !marks.get(cell)?.has("path")).forEach(mark("source"));
  if (path.length === 0) {
    step.reads.forEach(mark("read"));
    step.winners.forEach(mark("winner"));
    if (step.cell) withInputs(step.cell).forEach(mark(step.action === "Reuse" ? "reused" : "current"));
  }
  const paint = ({ box }, ...classes) => {
    const className = ["box", ...classes].filter(Boolean).join(" ");
    if (box.className !== className) box.className = className;
  };
  for (const cell of cells.filter(({ box }) => box)) {
    const store = storeOf(cell, step.at);
    const kind = cell.sentinel !== null ? "sentinel" : { Fail: "failed culprit", Inherit: "failed" }[store?.action];
    const isBlamed = faults.some((fault) => fault.cell === cell && store);
    if (cell.box.textContent !== textOf(cell, store)) cell.box.textContent = textOf(cell, store);
    paint(cell, kind ?? (isBlamed && "failed culprit"), ...(marks.get(cell) ?? []));
  }
  for (const values of shownCalls.flatMap((call) => [...call.inputs.values()])) {
    values.forEach((entry) => entry.box && paint(entry, ...(marks.get(entry) ?? [])));
  }
  const current = step.cell ?? start ?? step.winners[0] ?? steps[step.at - 1]?.cell;
  const inUse = new Set([current, ...step.reads, ...all].map((cell) => cell?.grid));
  const showsAll = byId("all-slices").checked;
  grids.forEach((grid) => (grid.frame.hidden = grid.table.grids.length > SHOWN_TOGETHER && !showsAll && !inUse.has(grid)));
  shownCalls.forEach((call) => (call.section.hidden = shownCalls.length > SHOWN_TOGETHER && !showsAll && call !== step.call));
  if (current?.box) [...inputsOf(current), current].forEach(reveal);
}

function showReasons(step, { start, path, all }) {
  const { table, name, indices } = step.cell ?? {};
  const clause = table?.clauses[step.clause];
  const where = indices?.map((index, at) => `${table.indices[at]} = ${index}`).filter((_, at) => table.indices[at]) ?? [];
  const modulus = clause && table.modulus ? ` (mod ${table.modulus})` : "";
  const isDead = table?.bound && step.value?.endsWith("INF");
  const death = isDead && `${clause ? "it is" : "every candidate adds to a cell that is"} dead beyond the bound ${table.bound}`;
  const combined = all.size > 0 ? `No single path: ${start.name} combines values, and ${all.size} cells contribute.` : "";
  const lines = {
    clause,
    notes: step.cell?.stores.includes(step) && [where.join(", "), ...step.notes, death].filter(Boolean).join(";  "),
    names: step.names && `${name} = ${step.names}${modulus}`,
    step: step.text + modulus,
    result: step === step.call?.last && step.action !== "Return" && step.call.returned && `${step.call.name} returns ${step.call.returned}`,
    path: path.length > 0 ? `Path: ${path.map((cell) => cell.name).join(", ")}` : combined,
  };
  for (const [id, text] of Object.entries(lines)) {
    byId(id).textContent = text || "";
    byId(id).parentNode.hidden = !text;
  }
  byId("step").className = ["Fail", "Inherit", "Fault"].includes(step.action) ? "failed" : "";
  byId("why").scrollTop = 0;
  byId("why").scrollTop = byId("step").getBoundingClientRect().bottom + 8 - byId("why").getBoundingClientRect().bottom;
}

function showLists(step, stack) {
  const link = (list, target, text, properties) => append(list, "li", text, { onclick: () => jump(target.at), ...properties });
  byId("stack").replaceChildren();
  stack.slice(0, LONGEST_STACK).forEach((visit) => link(byId("stack"), visit, visit.cell.name));
  if (stack.length > LONGEST_STACK) link(byId("stack"), stack[LONGEST_STACK], `${stack.length - LONGEST_STACK} more`);
  byId("log").replaceChildren();
  const first = Math.max(0, Math.min(step.at - LOG_LINES + 4, steps.length - LOG_LINES));
  for (const line of steps.slice(first, first + LOG_LINES)) {
    const className = line === step ? "now" : line.at > step.at ? "later" : "";
    link(byId("log"), line, line.text, { className, value: line.at + 1 });
  }
  byId("log").querySelector(".now").scrollIntoView({ block: "nearest" });
}

function show(at) {
  position = Math.max(0, Math.min(at, last));
  const step = steps[position];
  if (!step) return;
  const [stack, way] = [stackAt(step), wayAt(step)];
  const fault = faults.find(({ call }) => call === step.call) ?? faults.at(-1);
  byId("title").textContent = step.call ? callName(step.call) : "dp!";
  byId("slider").value = position;
  byId("count").textContent = `${position + 1} / ${steps.length}`;
  byId("fault").hidden = !fault;
  byId("fault").textContent = fault?.text;
  byId("fault").onclick = () => jump(((fault.cell && storeOf(fault.cell, fault.at)) ?? fault).at);
  showReasons(step, way);
  showCells(step, stack, way);
  showLists(step, stack);
  // Browsers ration changes of the address, so it waits while steps follow each other quickly.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(showAddress, ADDRESS_DELAY_MS);
}

const showAddress = () => history.replaceState(null, "", `#step=${position + 1}`);

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").textContent = "Play";
}

function jump(at) {
  pause();
  show(at);
  showAddress();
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

// Tab reaches one cell of each grid, the arrows move on from there, and Enter goes to the cell's step.
function wireGrid({ byRow }) {
  const isStored = (cell) => cell?.stores.length > 0;
  let stop = byRow.flat().find(isStored);
  byRow.forEach((line, row) => line.forEach((cell, column) => {
    if (!isStored(cell)) return;
    cell.box.tabIndex = cell === stop ? 0 : -1;
    cell.box.onclick = () => jump(cell.stores.at(-1).at);
    // After a click the arrows should still move through the steps.
    cell.box.onmousedown = (event) => event.preventDefault();
    cell.box.onkeydown = (event) => {
      if (event.key === "Enter") return cell.box.click();
      if (event.key === "Escape") return cell.box.blur();
      const isVertical = { ArrowUp: true, ArrowDown: true, ArrowLeft: false, ArrowRight: false }[event.key];
      if (isVertical === undefined || event.altKey) return;
      const [along, at] = isVertical ? [byRow.map((other) => other[column]), row] : [line, column];
      const next = (/Up|Left/.test(event.key) ? along.slice(0, at).findLast(isStored) : along.slice(at + 1).find(isStored)) ?? cell;
      event.preventDefault();
      event.stopPropagation();
      stop.box.tabIndex = -1;
      stop = next;
      next.box.tabIndex = 0;
      next.box.focus({ preventScroll: true });
      reveal(next);
    };
  }));
}

document.title = `${[...new Set(shownCalls.map(({ name }) => name))].join(", ") || "dp!"}: trace`;
Object.assign(byId("notice"), { hidden: notice === null, textContent: notice });
byId("step").textContent = "No steps: no #[dp(trace)] function computed a cell.";
for (const line of byId("why").children) line.hidden = !line.contains(byId("step"));
const actions = new Set(steps.map(({ action }) => action));
document.querySelectorAll("[data-action]").forEach((part) => (part.hidden = !actions.has(part.dataset.action)));
byId("slices").hidden = ![shownCalls, ...tables.map((table) => table.grids)].some(({ length }) => length > SHOWN_TOGETHER);
byId("slider").max = last;

grids.forEach(wireGrid);
byId("back").onclick = () => jump(position - 1);
byId("next").onclick = () => jump(position + 1);
byId("play").onclick = togglePlay;
byId("slider").oninput = (event) => {
  pause();
  show(Number(event.target.value));
};
byId("all-slices").onchange = () => show(position);
const plays = (event) => event.key === " " && event.target !== byId("all-slices");
addEventListener("keydown", (event) => {
  const target = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: last }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey || (target === undefined && !plays(event))) return;
  event.preventDefault();
  if (plays(event)) togglePlay();
  else jump(target);
});
// A button that has the focus would otherwise take the space bar's release for a click.
addEventListener("keyup", (event) => plays(event) && event.preventDefault());
const showLinkedStep = () => jump(Number(/^#step=(\d+)$/.exec(location.hash)?.[1] ?? 1) - 1);
addEventListener("hashchange", showLinkedStep);
addEventListener("resize", () => show(position));
showLinkedStep();
