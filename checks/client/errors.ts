// What an error of the SDK says about the server.
import {
  InsufficientScopeError,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { messageOf, systemCode } from "../../core/support/errors.js";
import { InvalidAnswer, LoginRefused, NoAnswer, type Failure } from "../verdict.js";
import type { Answer } from "./reply.js";
import { MOST_PAGES, statusOf, type Session } from "./session.js";

const REFUSALS = [400, 413, 422, 429];
const GATEWAY = [502, 503, 504];

/** Only words the failure. An error that fits none of these fails too. */
const FAULTS: readonly [RegExp, string][] = [
  [
    /has an invalid outputSchema/,
    "A tool's outputSchema is no valid schema, so a client cannot call the tool.",
  ],
  [/has an output schema but/, "A tool has an outputSchema, but its result has no structuredContent."],
  [/structured content/i, "A tool's structuredContent does not fit its outputSchema."],
  [/exceeded listMaxPages/, `A list does not end within ${MOST_PAGES.toLocaleString("en")} pages.`],
];

/** The error as an answer, if it is one that the server has sent. */
export function refusalIn(error: unknown, session: Session): Answer | undefined {
  const refusal = (kind: Answer["refusal"], ...texts: string[]): Answer => ({
    refusal: kind,
    content: texts.map((text) => ({ type: "text", text })),
  });
  if (error instanceof ProtocolError && session.hasReceived(error)) {
    const data = error.data === undefined ? [] : [JSON.stringify(error.data)];
    return refusal("protocolError", `${error.code}: ${error.message}`, ...data);
  }
  const status = statusOf(error);
  return status !== undefined && REFUSALS.includes(status)
    ? refusal("httpError", `${status}: ${messageOf(error)}`)
    : undefined;
}

/** @param ending How the server's process has ended, if it has. */
export function failureOf(error: unknown, timeoutMs: number, ending: string | undefined): Failure {
  const status = error instanceof InsufficientScopeError ? 403 : statusOf(error);
  if (error instanceof UnauthorizedError || status === 401 || status === 403)
    return new LoginRefused(
      `The server rejected the login (${status ?? 401}). Check \`oauth\`, \`bearer\` or \`headers\`.`,
      "A login that works",
    ).because("The server rejects the connector's login.");
  if (ending !== undefined)
    return new NoAnswer(`The server ${ending}.`, "An answer").because("The server's process ends.");
  const code = error instanceof SdkError ? error.code : undefined;
  if (code === SdkErrorCode.RequestTimeout) return lateAnswer(`No answer came within ${timeoutMs / 1000} s.`);
  const broken = breakOf(error, status);
  if (broken) return new NoAnswer(broken, "An answer").because("The connection breaks before the answer.");
  const said = messageOf(error);
  const http = status === undefined ? "" : ` (HTTP ${status})`;
  const [, fault = `The server's answer is no valid result${http}.`] =
    FAULTS.find(([words]) => status === undefined && words.test(said)) ?? [];
  return new InvalidAnswer(fault, said).because(fault);
}

export function lateAnswer(detail: string): NoAnswer {
  return new NoAnswer(detail, "An answer").because("The server does not answer in time.");
}

function breakOf(error: unknown, status: number | undefined): string | undefined {
  if (error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed)
    return "The connection was closed.";
  if (status !== undefined && GATEWAY.includes(status)) return `The answer was HTTP ${status}.`;
  if (error instanceof TypeError && error.cause !== undefined)
    return `The connection failed (${systemCode(error.cause) ?? messageOf(error.cause)}).`;
  return undefined;
}
