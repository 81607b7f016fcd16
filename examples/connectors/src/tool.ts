import type { CallToolResult, ContentBlock, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Account } from "./config.js";
import { Refusal, messageOf } from "./refusal.js";

export interface Call extends Account {
  /** Fires when the client gives up. */
  readonly signal: AbortSignal;
}

export interface Tool {
  readonly description: string;
  readonly effect: "reads" | "adds" | "changes";
  readonly input: z.ZodObject;
  run(input: unknown, call: Call): Promise<ContentBlock[]>;
}

export type Tools = Record<string, Tool>;

export function tool<Shape extends z.ZodRawShape>(
  effect: Tool["effect"],
  description: string,
  shape: Shape,
  run: (input: z.infer<z.ZodObject<Shape>>, call: Call) => Promise<ContentBlock[]>,
): Tool {
  return { effect, description, input: z.object(shape), run };
}

export function register(server: McpServer, tools: Tools, account: Account): void {
  for (const [name, { effect, description, input: inputSchema, run }] of Object.entries(tools)) {
    const annotations = { readOnlyHint: effect === "reads", destructiveHint: effect === "changes" };
    server.registerTool(name, { description, inputSchema, annotations }, (input, { mcpReq }) =>
      run(input, { ...account, signal: mcpReq.signal }).then(
        (content) => ({ content }),
        (error: unknown) => failureOf(name, error),
      ),
    );
  }
}

function failureOf(name: string, error: unknown): CallToolResult {
  if (error instanceof Refusal) return { isError: true, content: [text(error.message)] };
  console.error(`${name}: ${messageOf(error)}`);
  return { isError: true, content: [text(`${name} failed. The server's log has the cause.`)] };
}

export function text(value: string): ContentBlock {
  return { type: "text", text: value };
}

export function json(value: object): ContentBlock[] {
  return [text(JSON.stringify(value))];
}

export const query = z.string().trim().min(1).max(1000);
