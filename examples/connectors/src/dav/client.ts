import { createClient, type WebDAVClient } from "webdav";
import { Refusal, backendRefusal } from "../refusal.js";
import { withinSeconds } from "../time-limit.js";
import type { Call } from "../tool.js";

/** A WebDAV server, with a time limit on each request and errors that the caller may see. */
export class Dav {
  private readonly client: WebDAVClient;

  constructor(
    private readonly name: string,
    url: string,
    password: string,
    private readonly call: Call,
  ) {
    this.client = createClient(url, { username: call.user, password });
  }

  /** @param thing What is asked for, such as `file "a.txt"`. */
  ask<T>(thing: string, request: (client: WebDAVClient, signal: AbortSignal) => Promise<T>): Promise<T> {
    return withinSeconds(this.call.limits.backendSeconds, this.call.signal, (signal) =>
      request(this.client, signal).catch((error: { status?: number }) => {
        throw error instanceof Refusal ? error : backendRefusal(this.name, thing, error.status);
      }),
    );
  }
}

/** The names in a path. Whatever a server could take for a step upwards is refused, never resolved. */
export function namesIn(path: string): string[] {
  const names = path.split("/").filter((name) => name !== "" && name !== ".");
  // The webdav package turns a __PATH_SEPARATOR_…__ into a slash.
  if (names.includes("..") || /[\\\p{Cc}]|__PATH_SEPARATOR_/u.test(path))
    throw new Refusal('A path must stay in the home: it may hold no "..", backslash or control character.');
  return names;
}

export function encodePath(names: readonly string[]): string {
  return names.map(encodeURIComponent).join("/");
}
