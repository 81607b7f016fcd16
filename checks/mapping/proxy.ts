import type { Task } from "../../core/support/reporter.js";
import type { ActiveFault, Fault, RequestLog } from "../../faults/fault.js";

/** The account's fault proxy, as far as checks use it. */
export interface ProxyControl {
  add(fault: Fault): Promise<ActiveFault>;
  clearFaults(): Promise<void>;
  requests(task: Task): Promise<RequestLog>;
  /** Clears the faults and the log. */
  reset(): Promise<void>;
}

/** The backend that serves a service of the proxy. */
export function backendBehind(service: string): string {
  return service === "imap" || service === "smtp" ? "mail" : service;
}
