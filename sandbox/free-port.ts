import { randomInt } from "node:crypto";
import { createServer } from "node:net";
import { systemCode } from "../core/support/errors.js";
import { sha256 } from "../core/support/hash.js";

/** Below the range from which systems take ports for outgoing connections, so a remembered one stays free. */
const PORTS = [20_000, 32_000] as const;

/**
 * A port that no server has, and that no other call gets while this process lives, in whatever process.
 * @param count How many in a row. It gives the first.
 */
export async function freePort(
  [lowest, beyond]: readonly [number, number] = PORTS,
  count = 1,
): Promise<number> {
  for (;;) {
    const port = randomInt(lowest, beyond);
    if (await holdsForEach(port, count, async (one) => (await isFree(one)) && claim(one))) return port;
  }
}

export async function holdsForEach(
  first: number,
  count: number,
  test: (port: number) => Promise<boolean>,
): Promise<boolean> {
  return count === 0 || ((await test(first)) && holdsForEach(first + 1, count - 1, test));
}

/** The preferred port on the terms of `freePort`, or else another. */
export async function claimedOrOther(preferred: number): Promise<number> {
  return (await isFree(preferred)) && (await claim(preferred)) ? preferred : freePort();
}

/** A port that follows from `key`, so that a command which writes nothing can name the one that a start will take. */
export function portFor(key: string, avoided: number): number {
  const [lowest, beyond] = PORTS;
  const port = lowest + (parseInt(sha256(key).slice(0, 8), 16) % (beyond - lowest));
  return port === avoided ? portFor(`${key}+`, avoided) : port;
}

export function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
}

/**
 * Seconds pass until a server listens. The UDP port of the same number stands for it meanwhile: it is in no
 * server's way, and the system frees it when we end.
 */
async function claim(port: number): Promise<boolean> {
  const socket = (await import("node:dgram")).createSocket("udp4").unref();
  return new Promise((resolve) => {
    socket.once("error", (error) => socket.close(() => resolve(systemCode(error) !== "EADDRINUSE")));
    socket.bind({ port, address: "127.0.0.1", exclusive: true }, () => resolve(true));
  });
}
