// Preloaded into a command, which then kills itself. A signal from outside could come after the command's end.
const { createHook } = require("node:async_hooks");
const process = require("node:process");

/** The kill comes after this many lines on stderr, and then this many requests to the file system or a server. */
let [lines, requests] = JSON.parse(process.env.KILL_AFTER);
// The servers that the command starts are to live.
delete process.env.NODE_OPTIONS;

const write = process.stderr.write.bind(process.stderr);
process.stderr.write = (text, ...rest) => {
  lines -= String(text).split("\n").length - 1;
  return write(text, ...rest);
};

createHook({
  init(_, type) {
    if (lines <= 0 && /^(FSREQ|HTTPCLIENTREQUEST)/.test(type) && requests-- === 0)
      process.kill(process.pid, "SIGKILL");
  },
}).enable();
