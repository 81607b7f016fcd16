// The proxy, between a bare socket and a server that shows each byte that it gets.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import net, { type AddressInfo } from "node:net";
import tls from "node:tls";
import { constants, createDeflateRaw, createInflateRaw } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { httpProxy } from "../../faults/http.js";
import { Ledger } from "../../faults/ledger.js";
import { mailProxy } from "../../faults/mail/server.js";
import type { Route } from "../../faults/route.js";
import { answer, selfSigned, serve } from "../core/loopback.js";
import { eventually } from "../support/servers.js";

async function listening(server: net.Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

async function proxyTo(target: string, route: Partial<Route> = {}) {
  const ledger = new Ledger();
  const port = await listening(httpProxy({ backend: "dav", port: 0, target, ...route }, ledger));
  return { ledger, port, url: `http://127.0.0.1:${port}` };
}

/** Gives all that comes back until the connection closes. Each character is a byte. */
async function exchange(port: number, ...lines: string[]): Promise<string> {
  const socket = net.connect(port, "127.0.0.1");
  socket.write(lines.join("\r\n"), "latin1");
  return Buffer.concat(await socket.toArray()).toString("latin1");
}

async function rawServer(reply: (origin: string) => string[], end = "\r\n\r\n") {
  const got: string[] = [];
  const port = await listening(
    net.createServer((socket) => {
      let text = "";
      socket.on("data", (bytes) => {
        if (!(text += bytes.toString("latin1")).endsWith(end)) return;
        got.push(text);
        socket.end(reply(`http://127.0.0.1:${port}`).join("\r\n"), "latin1");
      });
    }),
  );
  return { got, port, url: `http://127.0.0.1:${port}` };
}

test("headers keep their case, order, repeats and bytes, and the path its spelling", async () => {
  const headers = ["x-ODD: 1", "Cookie: a", "X-odd: \xfc\xc3\xa4", "Cookie: b", "X-Empty: "];
  const disposition = 'Content-Disposition: attachment; filename="\xc3\xa4\xe2\x82\xac"';
  const reply = ["HTTP/1.1 207 So So", ...headers, "Content-Length: 2", disposition, "", "\xff\x00"];
  const server = await rawServer(() => reply, "body");
  const { port } = await proxyTo(server.url);
  const line = "REPORT /a//b/../%2e%2E/c%2Fd;e?x=%20+|y HTTP/1.1";
  const rest = [...headers, "content-length: 4"];

  const got = await exchange(port, line, "hOst: x", ...rest, "Connection: close", "", "body");

  expect(server.got).toEqual([
    [line, `hOst: 127.0.0.1:${server.port}`, ...rest, "Connection: keep-alive", "", "body"].join("\r\n"),
  ]);
  expect(got.split("\r\n")).toEqual([
    reply[0],
    ...headers,
    disposition,
    "Content-Length: 2",
    "Connection: close",
    "",
    "\xff\x00",
  ]);
});

test("each side sees its own address in the headers that hold one, and any other address as it is", async () => {
  const server = await rawServer((origin) => [
    "HTTP/1.1 201 Created",
    `Location: ${origin}/dav/new?from=${origin}`,
    `Content-Location: ${origin}0/other`,
    "Content-Length: 0",
    "\r\n",
  ]);
  const { port } = await proxyTo(server.url);
  const own = `http://localhost:${port}`;
  const head = [`Host: localhost:${port}`, `Destination: ${own}/dav/b`, `If: <${own}/dav/a> (<urn:x>)`];

  const got = await exchange(port, "MOVE /dav/a HTTP/1.1", ...head, "Connection: close", "\r\n");

  expect(server.got[0]).toContain(`Destination: ${server.url}/dav/b\r\nIf: <${server.url}/dav/a> (<urn:x>)`);
  expect(server.got[0]).not.toMatch(/chunked/i);
  expect(got).toContain(
    `Location: ${own}/dav/new?from=${server.url}\r\nContent-Location: ${server.url}0/other`,
  );
});

test("only the named member of JSON below the named path leads to the proxy", async () => {
  const bodyFor = (link: string): string => JSON.stringify({ name: "ä", home: `${link}/h`, web: server.url });
  const server = await serve([
    (response) => response.setHeader("content-type", "application/json").end(bodyFor(server.url)),
  ]);
  const { url } = await proxyTo(server.url, { links: { below: "/graph/", member: "home" } });
  expect(await (await fetch(`${url}/graph/me`)).text()).toBe(bodyFor(url));
  expect(await (await fetch(`${url}/dav/graph/file.json`)).text()).toBe(bodyFor(server.url));
});

test("a chunked body streams both ways, before its end is sent", async () => {
  const port = await listening(http.createServer((request, response) => request.pipe(response)));
  const { url, ledger } = await proxyTo(`http://127.0.0.1:${port}`);
  const [first, rest] = [Buffer.from("first"), randomBytes(8_000_000)];
  const request = http.request(url, { method: "PUT", agent: false });
  request.write(first);
  const [response] = await once(request, "response");
  request.end(rest);
  const digest = (parts: Buffer[]) => createHash("sha256").update(Buffer.concat(parts)).digest("hex");
  expect(digest(await response.toArray())).toBe(digest([first, rest]));
  expect(ledger.requests().requests).toMatchObject([{ status: 200, bytes: 2 * 8_000_005 }]);
});

test("an answer that the backend breaks off is broken off for the client", async () => {
  const server = await rawServer(() => ["HTTP/1.1 200 OK", "Transfer-Encoding: chunked", "", "2", "ab", ""]);
  const { url } = await proxyTo(server.url);
  await expect(fetch(url).then((response) => response.text())).rejects.toThrow();
});

test("it forwards to its own backend alone, whatever a request names", async () => {
  const [own, other] = [await serve([answer(200)]), await serve([answer(200)])];
  const { port } = await proxyTo(own.url);
  const { host } = new URL(other.url);
  const ask = (line: string) =>
    exchange(port, `${line} HTTP/1.1`, `Host: ${host}`, "Connection: close", "\r\n");
  expect(await ask(`GET ${other.url}/`)).toMatch(/^HTTP.1.1 400/);
  expect(await ask(`CONNECT ${host}`)).toBe("");
  expect(await ask(`GET //${host}/`)).toMatch(/^HTTP.1.1 200/);
  expect([own.requests.length, other.requests.length]).toEqual([1, 0]);
});

test("it trusts a backend's certificate only as the config says", async () => {
  const { tls: identity } = await selfSigned();
  const server = await serve([answer(200)], identity);
  const through = async (trust: Route["trust"]) => fetch((await proxyTo(server.url, { trust })).url);
  expect((await through({ ca: identity.cert.toString() })).status).toBe(200);
  expect((await through({ insecure: true })).status).toBe(200);
  const distrusted = await through({});
  expect([distrusted.status, await distrusted.text()]).toEqual([502, expect.stringContaining("self-signed")]);
  expect(server.requests).toHaveLength(2);
});

test("a reset leaves a request alone that no fault holds", async () => {
  const waiting: http.ServerResponse[] = [];
  const { url, ledger } = await proxyTo((await serve([(response) => waiting.push(response)])).url);
  const asked = fetch(url);
  await eventually(() => waiting.length === 1);
  ledger.reset();
  waiting[0]!.end("late");
  expect(await (await asked).text()).toBe("late");
});

test("the log keeps the last 10,000 requests, counts the others, and holds no signed token", () => {
  const ledger = new Ledger();
  const admit = (path: string) => ledger.admit({ backend: "dav", method: "GET", path }, () => undefined);
  for (let number = 0; number < 10_002; number++) admit(`/${number}`);
  admit("/data/eyJhbGciOiJIUzI1NiJ9.eyJhdWQiOiJyZXZhIn0.c2ln-_/more");
  const { requests, omitted } = ledger.requests();
  expect([omitted, requests.length, requests[0]!.path]).toEqual([3, 10_000, "/3"]);
  expect(requests.at(-1)!.path).toBe("/data/***/more");
});

async function imapProxyTo(serve: (socket: net.Socket) => void) {
  const ledger = new Ledger();
  const target = `imap://127.0.0.1:${await listening(net.createServer({ allowHalfOpen: true }, serve))}`;
  return { ledger, port: await listening(mailProxy("imap", { backend: "imap", port: 0, target }, ledger)) };
}

test("an IMAP client that speaks before the greeting and then ends its side gets every answer", async () => {
  const long = `* SEARCH${" 1".repeat(100_000)} {8}\r\na NO x\r\n\r\n`;
  const { port, ledger } = await imapProxyTo((socket) => {
    socket.once("data", () => socket.write(`* OK hello\r\n${long}* OK not a literal {99}\r\na OK\r\n`));
    socket.on("end", () => socket.end("* BYE"));
  });
  const got = await net.connect(port, "127.0.0.1").end("a SEARCH ALL\r\n").toArray();
  expect(got.join("")).toBe(`* OK hello\r\n${long}* OK not a literal {99}\r\na OK\r\n* BYE`);
  expect(ledger.requests().requests).toMatchObject([{ method: "SEARCH", status: "OK" }]);
});

// Dovecot offers it from 2.4 on.
test("IMAP commands are still seen after COMPRESS", async () => {
  const compressed = (socket: net.Socket) => {
    const output = createDeflateRaw({ flush: constants.Z_SYNC_FLUSH });
    output.pipe(socket);
    return { output, input: socket.pipe(createInflateRaw({ finishFlush: constants.Z_SYNC_FLUSH })) };
  };
  const { port, ledger } = await imapProxyTo((socket) => {
    socket.on("error", () => undefined).write("* OK hello\r\n");
    socket.once("data", () => {
      socket.write("a OK\r\n");
      const { input, output } = compressed(socket);
      input.on("data", (line) => output.write(`${String(line)[0]} OK done\r\n`));
    });
  });
  ledger.add({ backend: "imap", method: "CHECK", truncate: 4 });
  const socket = net.connect(port, "127.0.0.1");
  await once(socket, "data");
  socket.write("a COMPRESS DEFLATE\r\n");
  await once(socket, "data");
  const { input, output } = compressed(socket);
  output.write("b NOOP\r\nc CHECK\r\n");
  expect((await input.toArray()).join("")).toBe("b OK done\r\nc OK");
});

test("a mail client is disconnected where the server is down, or has another certificate", async () => {
  const [{ tls: ours }, { tls: theirs }] = [await selfSigned(), await selfSigned()];
  const identity = { key: ours.key.toString(), cert: ours.cert.toString() };
  const [other, gone] = [tls.createServer(theirs, (socket) => socket.end("* OK\r\n")), net.createServer()];
  const ports = [await listening(other), await listening(gone)];
  await once(gone.close(), "close");
  for (const port of ports) {
    const route = { backend: "imap", port: 0, target: `imaps://127.0.0.1:${port}`, identity };
    const proxied = await listening(mailProxy("imap", route, new Ledger()));
    const client = tls.connect(proxied, "127.0.0.1", { ca: identity.cert });
    expect(await client.toArray().catch(() => [])).toEqual([]);
  }
});
