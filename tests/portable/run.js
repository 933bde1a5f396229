// Runs the checks in the WebAssembly module that is named on the command line.
const bytes = require("node:fs").readFileSync(process.argv[2]);

const host = {
  fail(start, length) {
    console.error(new TextDecoder().decode(new Uint8Array(instance.exports.memory.buffer, start, length)));
    process.exit(1);
  },
};
const instance = new WebAssembly.Instance(new WebAssembly.Module(bytes), { host });

const checks = Object.entries(instance.exports).filter(([name]) => name.startsWith("check_"));
for (const [name, check] of checks) {
  check();
  console.log(`${name} ... ok`);
}
process.exit(checks.length > 0 ? 0 : 1);
