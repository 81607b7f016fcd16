import { type Call, header, parseTarget } from "../http.js";
import { davError } from "./xml.js";

/** A WebDAV path, split into the endpoint and the path below it. */
export interface Address {
  readonly endpoint: "home" | "space" | "trash" | "home-trash" | "meta";
  /** The user, drive or file that the endpoint names. The old `/webdav` names nobody. */
  readonly subject: string | undefined;
  /** The names up to and including the subject, as the client wrote them. */
  readonly base: readonly string[];
  readonly path: readonly string[];
}

/** The longer of two that start alike comes first. */
const ENDPOINTS = [
  [["dav", "spaces", "trash-bin"], "trash"],
  [["dav", "spaces"], "space"],
  [["dav", "files"], "home"],
  [["dav", "trash-bin"], "home-trash"],
  [["dav", "meta"], "meta"],
] as const;

export function addressOf(names: readonly string[]): Address | undefined {
  const start = names[0] === "remote.php" ? 1 : 0;
  const splitAt = (end: number): Pick<Address, "base" | "path"> => ({
    base: names.slice(0, end),
    path: names.slice(end),
  });
  if (names[start] === "webdav") return { endpoint: "home", subject: undefined, ...splitAt(start + 1) };
  for (const [prefix, endpoint] of ENDPOINTS) {
    const subject = names[start + prefix.length];
    if (subject !== undefined && prefix.every((name, index) => name === names[start + index])) {
      return { endpoint, subject, ...splitAt(start + prefix.length + 1) };
    }
  }
  return undefined;
}

/** oCIS takes a destination only under the endpoint of the source. */
export function destinationOf(call: Call, source: Address): Address {
  const destination = addressOf(parseTarget(header(call, "destination") ?? "").names);
  const endpoint = source.endpoint === "space" || source.endpoint === "trash" ? "space" : "home";
  const isOld = ({ subject }: Address): boolean => subject === undefined;
  if (destination?.endpoint !== endpoint || isOld(destination) !== isOld(source)) {
    throw davError(400, "failed to extract destination");
  }
  return destination;
}
