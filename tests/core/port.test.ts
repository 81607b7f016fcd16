import { expect, test } from "vitest";
import { isListening } from "../../core/support/port.js";
import { freePort } from "../../sandbox/free-port.js";

test("a closed port is closed, also when this process was busy past the probe's time limit", async () => {
  const port = await freePort();
  await new Promise(setImmediate);
  const probe = isListening(port);
  await new Promise((resolve) => process.nextTick(() => process.nextTick(resolve)));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2200);
  expect(await probe).toBe(false);
});

test("a port is given out once, although no server listens on it yet", async () => {
  const ports = new Set();
  for (let round = 0; round < 100; round++) ports.add(await freePort([19_000, 19_400]));
  expect(ports.size).toBe(100);
});
