import { expect, it } from "vitest";
import type { Trust } from "../../core/support/http-transport.js";
import { readTrust } from "../../core/support/ca-file.js";
import { answer, clientOf, selfSigned, serve } from "./loopback.js";
import { failureOf } from "./support.js";

async function selfSignedServer(name?: string) {
  const { tls, caFile } = await selfSigned(name);
  return { ...(await serve([answer(200)], tls)), trust: await readTrust({ caFile }) };
}

const get = (url: string, trust?: Trust) =>
  clientOf(url, { trust }).send({ method: "GET", path: "", expect: [200] });

it("trusts a certificate only for the client that names it, also while a connection is open", async () => {
  const [one, other] = [await selfSignedServer(), await selfSignedServer()];
  expect((await get(one.url, one.trust)).status).toBe(200);
  expect((await get(other.url, { insecure: true })).status).toBe(200);

  for (const [url, trust] of [[one.url], [other.url], [other.url, one.trust]] as const) {
    const { exitCode, hint } = await failureOf(get(url, trust));
    expect([exitCode, hint]).toEqual([4, expect.stringContaining("`caFile`")]);
  }
  expect([one.requests.length, other.requests.length]).toEqual([1, 1]);
});

it("says so when the trusted certificate is for another name", async () => {
  const { url, trust, requests } = await selfSignedServer("DNS:files.example");
  expect((await failureOf(get(url, trust))).message).toContain("certificate for another name");
  expect(requests).toEqual([]);
});

it("suggests http:// where the server speaks no TLS", async () => {
  const { url } = await serve([answer(200)]);
  expect((await failureOf(get(url.replace("http", "https")))).hint).toContain("http://");
});
