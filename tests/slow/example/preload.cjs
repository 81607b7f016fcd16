// Loaded before the example server and each of its threads, to give it the fault that FAULT names.
/* global process */
const { Buffer } = process.getBuiltinModule("node:buffer");
const { syncBuiltinESMExports } = process.getBuiltinModule("node:module");

const block = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function wrap(owner, name, wrapper) {
  const original = owner[name];
  owner[name] = function (...args) {
    return wrapper(() => original.apply(this, args), ...args);
  };
}

const FAULTS = {
  "hang-on-x-unknown"() {
    wrap(process.getBuiltinModule("node:fs/promises"), "readFile", async (read) => {
      const data = await read();
      if (Buffer.isBuffer(data) && /charset="?x-unknown/.test(data.latin1Slice())) block(Infinity);
      return data;
    });
  },

  "crash-in-ocr"() {
    wrap(process.getBuiltinModule("node:fs/promises"), "mkdtemp", () => process.kill(process.pid, "SIGKILL"));
  },

  "first-page-only"() {
    wrap(globalThis, "fetch", async (send) =>
      globalThis.Response.json({ ...(await (await send()).json()), has_more: false }),
    );
  },

  "block-under-load"() {
    let [open, hasBlocked] = [0, false];
    wrap(process.getBuiltinModule("node:http").Server.prototype, "emit", (emit, event, _, response) => {
      if (event !== "request") return emit();
      response.on("close", () => open--);
      if (++open >= 5 && !hasBlocked) hasBlocked = Boolean(block(8000));
      return emit();
    });
  },

  "any-secret"() {
    wrap(process.getBuiltinModule("node:crypto"), "timingSafeEqual", () => true);
  },

  "drop-alarms"() {
    wrap(process.getBuiltinModule("node:http"), "request", (open) => {
      const request = open();
      const write = request.write.bind(request);
      request.removeHeader("content-length");
      request.write = (chunk) => {
        const data = String(chunk).replace(/BEGIN:VALARM.*?END:VALARM\r\n/gs, "");
        request.setHeader("content-length", Buffer.byteLength(data));
        return write(data);
      };
      return request;
    });
  },
};

FAULTS[process.env.FAULT]();
syncBuiltinESMExports();
