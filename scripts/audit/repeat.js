// Runs a program on each NUL-ended input, in one process. A crash gives an empty output.
const fs = require("fs");

const program = new Function("require", "console", fs.readFileSync(process.argv[2], "utf8"));
for (const input of fs.readFileSync(0, "utf8").split("\0").slice(0, -1)) {
  let output = "";
  try {
    program(() => ({ readFileSync: () => input }), { log: (line) => (output += line + "\n") });
  } catch {
    output = "";
  }
  process.stdout.write(output + "\0");
}
