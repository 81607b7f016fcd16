import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/client";
import { mapLimited } from "../../../core/support/concurrency.js";
import { Failure } from "../../verdict.js";
import type { Check } from "../check.js";
import { Link } from "../../client/link.js";
import { FIRST_STATELESS_VERSION, type Greeting } from "../../client/session.js";
import { requireRefusal } from "../../judges/items.js";
import { some } from "../../text.js";
import { randomWord, type Trial } from "../../client/trial.js";

const MADE_UP_VERSION = "2024-01-01";
const HTTP_PROBES_AT_ONCE = 3;

export const versionsCheck: Check = {
  id: "protocol-versions",
  timeFactor: 3,
  async run(trial) {
    const { protocolVersions: claimed = [], command } = trial.connector.config;
    const versions = [
      ...new Set([FIRST_STATELESS_VERSION, ...SUPPORTED_PROTOCOL_VERSIONS, ...claimed, MADE_UP_VERSION]),
    ];
    const { sse } = trial.link.greeting;
    await trial.connector.makeRoom();
    const spoken = (
      await mapLimited(versions, command ? 1 : HTTP_PROBES_AT_ONCE, async (one) =>
        (await speaks(trial, { version: one, sse })) ? [one] : [],
      )
    ).flat();
    if (spoken.includes(MADE_UP_VERSION))
      throw new Failure(
        `The server agrees to the made-up version ${MADE_UP_VERSION}.`,
        "It offers one that it speaks",
      ).because("The server agrees to any protocol version, even one that does not exist.");
    const measured = `It speaks ${spoken.join(", ") || "no version"}.`;
    const untrue = claimed.filter((one) => !spoken.includes(one));
    if (untrue.length > 0 || spoken.length === 0)
      throw new Failure(measured, `It speaks ${untrue.join(", ") || "one"}`).because(
        "The server does not speak a protocol version that it should.",
      );
    return measured;
  },
};

async function speaks({ connector, signal, timeoutMs }: Trial, greeting: Greeting): Promise<boolean> {
  // An older server may meet the newer greeting with silence.
  const limits = { signal, timeoutMs: timeoutMs / 2 };
  const link = await Link.openWith(greeting, connector.endpoint, limits).catch(() => undefined);
  const answer = await link
    ?.send((client, options) => client.listTools(undefined, options), limits)
    .catch(() => undefined);
  await link?.close();
  signal.throwIfAborted();
  return answer !== undefined;
}

export const unknownToolCheck: Check = {
  id: "unknown-tool",
  run: async (trial) =>
    requireRefusal(
      await trial.callTool({ name: `no_such_tool_${randomWord()}`, args: {} }),
      "a tool that it does not have",
    ),
};

export const stdoutCheck: Check = {
  id: "stdout",
  run({ connector: { output, setting, mayQuote }, link }) {
    link.keepUnfinishedLine();
    if (output.stray.length === 0) return Promise.resolve("Only messages.");
    const lines = mayQuote ? `: ${some(output.stray.map((line) => setting.secrets.redact(line)))}` : "";
    return Promise.reject(
      new Failure(`Stray output on stdout${lines}.`, "Only JSON-RPC messages; logs go to stderr").because(
        "The server prints other text than messages on stdout.",
      ),
    );
  },
};
