import { expect, test } from "vitest";
import { isListening } from "../../core/port.js";
import { freePort } from "../support/servers.js";

test("a closed port is closed, also when this process was busy past the probe's time limit", async () => {
  const port = await freePort();
  await new Promise(setImmediate);
  const probe = isListening(port);
  await new Promise((resolve) => process.nextTick(() => process.nextTick(resolve)));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2200);
  expect(await probe).toBe(false);
});
