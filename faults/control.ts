// How mcptest calls the ledger in the proxy's process: one line of JSON each way, on a connection of its own.
import { timingSafeEqual } from "node:crypto";
import { connect, createServer, type Server } from "node:net";
import { sha256 } from "../core/support/hash.js";
import { parseObject } from "../core/support/json.js";
import type { Ledger } from "./ledger.js";
import { LOOPBACK, type Settings } from "./route.js";

const CALLS = ["add", "list", "clearFaults", "requests", "standAside", "reset"] as const;
const LONGEST_CALL = 1 << 20;

export type Call = (typeof CALLS)[number];

export function controlServer(ledger: Ledger, secret: string): Server {
  const isSecret = (given: unknown): boolean =>
    typeof given === "string" && timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(secret)));
  return createServer((socket) => {
    let line = "";
    socket.setEncoding("utf8").on("error", () => undefined);
    socket.on("data", (text: string) => {
      line += text;
      if (!text.includes("\n") && line.length < LONGEST_CALL) return;
      const { secret: given, name, argument } = parseObject(line) ?? {};
      const call = CALLS.find((known) => known === name);
      if (!isSecret(given) || !call || socket.writableEnded) socket.destroy();
      else socket.end(JSON.stringify({ result: ledger[call](argument as never) }));
    });
  });
}

/** Undefined where nothing has answered in time. */
export function callLedger<C extends Call>(
  { port, secret }: Settings["control"],
  timeout: number,
  name: C,
  argument?: Parameters<Ledger[C]>[0],
): Promise<{ result: ReturnType<Ledger[C]> } | undefined> {
  return new Promise((resolve) => {
    let answer = "";
    const socket = connect({ port, host: LOOPBACK, timeout }).setEncoding("utf8");
    const finish = (): void => {
      socket.destroy();
      resolve(parseObject(answer) as { result: ReturnType<Ledger[C]> } | undefined);
    };
    socket.on("data", (text: string) => (answer += text));
    socket.on("end", finish).on("error", finish).on("timeout", finish);
    socket.write(`${JSON.stringify({ secret, name, argument })}\n`);
  });
}
