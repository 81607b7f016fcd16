import type { CheckResult, IncompleteOperation } from "../../core/operations/check-report.js";
import { OPERATION_NAMES } from "../../project/config/connector-operations.js";

/** The part of a check's id that may name an operation: its head, or the tail of smoke's `time/events.list`. */
export function operationIn(id: string): string {
  return id.replace(/^time\//, "").replace(/\/.*/s, "");
}

export function incompleteAmong(results: readonly CheckResult[]): IncompleteOperation[] {
  return [...unreadableAmong(results), ...unreachedAmong(results)];
}

/** The connectors that go round the proxy. One that reads a folder counts only where the whole layer has no verdict. */
function unreachedAmong(results: readonly CheckResult[]): IncompleteOperation[] {
  const tried = results.filter(({ id, detail }) => id.startsWith("fault/") && !detail.startsWith("Not run:"));
  const isIdle = tried.every(({ status }) => status === "unchecked");
  const unreached = tried.filter(({ reason }) => isIdle || reason === "proxy");
  return unreached
    .filter((result) => result === unreached.find(({ connector }) => connector === result.connector))
    .map(({ connector, detail, cause = "" }) => ({
      connector,
      operation: "faults",
      detail: `${detail} ${cause}`,
    }));
}

/** The operations of which most replies allowed no verdict. Checks that never got as far as a reply do not count. */
function unreadableAmong(results: readonly CheckResult[]): IncompleteOperation[] {
  const asked = results.filter(({ status, reason }) => status !== "unchecked" || reason === "reply");
  return [...new Set(asked.map(({ connector }) => connector))].flatMap((connector) =>
    OPERATION_NAMES.flatMap((operation) => {
      const own = asked.filter((one) => one.connector === connector && operationIn(one.id) === operation);
      const open = own.filter(({ status }) => status === "unchecked");
      if (2 * open.length <= own.length) return [];
      const detail =
        `The replies allow no verdict in ${open.length} of ${own.length} checks. ${open[0]?.detail ?? ""} ` +
        `Correct the server, or list "${operation}" under \`knownFailures\`.`;
      return { connector, operation, detail };
    }),
  );
}
