import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { HttpClient, basicAuth, type Service } from "../../core/support/http.js";
import { recordingTask, scratch } from "./support.js";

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

export async function selfSigned(name = "IP:127.0.0.1") {
  const config = `[req]\nprompt=no\ndistinguished_name=dn\nx509_extensions=ext\n[dn]\nO=Test\n[ext]\nsubjectAltName=${name}\n`;
  const cwd = await scratch({ config });
  const command = "req -x509 -newkey rsa:2048 -nodes -days 2 -config config -keyout key -out cert";
  execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
  const caFile = join(cwd, "cert");
  const tls = { key: await readFile(join(cwd, "key")), cert: await readFile(caFile) };
  return { tls, caFile };
}

export function clientOf(url: string, service: Partial<Service> = {}, task = recordingTask()): HttpClient {
  return new HttpClient(
    { name: "Server", url, headers: basicAuth("anna", "ä"), timeoutMs: 60_000, ...service },
    task,
  );
}
