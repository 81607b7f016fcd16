import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { HttpClient, basicAuth, type Service } from "../../core/support/http.js";
import { recordingTask } from "./support.js";

export type Answer = (response: http.ServerResponse) => void;

export const answer =
  (status: number, headers: http.OutgoingHttpHeaders = {}, body = ""): Answer =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** A server that gives these answers in turn, and the last one from then on. */
export async function serve(answers: readonly Answer[], tls?: https.ServerOptions) {
  const requests: { url?: string; authorization?: string; body: string }[] = [];
  const listener: http.RequestListener = async (request, response) => {
    const body = (await request.toArray().catch(() => [])).join("");
    requests.push({ url: request.url, authorization: request.headers.authorization, body });
    (answers[requests.length - 1] ?? answers.at(-1))!(response);
  };
  const server = tls ? https.createServer(tls, listener) : http.createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  const url = `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, requests };
}

export function clientOf(url: string, service: Partial<Service> = {}, task = recordingTask()): HttpClient {
  return new HttpClient(
    { name: "Server", url, headers: basicAuth("anna", "ä"), timeoutMs: 60_000, ...service },
    task,
  );
}
