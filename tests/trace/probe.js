// Acts on a trace's page as a reader would, and reports what the page then shows.
const element = (id) => document.getElementById(id);
const text = (id) => (element(id).checkVisibility() ? element(id).textContent : "(hidden)");
const visible = (selector) => [...document.querySelectorAll(selector)].filter((found) => found.checkVisibility());
const marked = (mark) => visible(`td.${mark}`).map((cell) => cell.title).join(" ");
const texts = (selector) => visible(selector).map((found) => found.textContent).filter(Boolean).join(" ");
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function slide(value) {
  element("slider").value = value;
  element("slider").dispatchEvent(new Event("input"));
}

function goTo(line) {
  for (press("Home"); !text("step").startsWith(line); press("ArrowRight")) {
    if (element("slider").value === element("slider").max) throw `no step ${line}`;
  }
}

// Whether nothing covers or clips the element's centre.
function isInView(found) {
  const { x, y, width, height } = found.getBoundingClientRect();
  return found.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

async function report(script) {
  const lines = [];
  await script((line) => lines.push(line)).catch((error) => lines.push(error));
  document.documentElement.dataset.report = encodeURIComponent(lines.join("\n"));
}
