import { expect, it } from "vitest";
import { sendWithFetch } from "../../core/support/fetch-adapter.js";
import { answer, clientOf, serve } from "./loopback.js";
import { failureOf } from "./support.js";

const TERMS = { expect: [201] };

it("sends a library's request with our login and our retries", async () => {
  const { url, requests } = await serve([answer(503), answer(201, {}, "made")]);
  const { body } = await sendWithFetch(clientOf(`${url}/home`), TERMS, (fetch) =>
    fetch(`${url}/home/a%20b`, { method: "PUT", body: "Grüße" }),
  );
  const request = { url: "/home/a%20b", authorization: "Basic YW5uYTrDpA==", body: "Grüße" };
  expect([String(body), requests]).toEqual(["made", [request, request]]);
});

it("throws our error, although the library would wrap it", async () => {
  const { url } = await serve([answer(404)]);
  const sending = sendWithFetch(clientOf(url), TERMS, (fetch) =>
    fetch(`${url}/a`).catch(() => Promise.reject(new Error("wrapped"))),
  );
  expect((await failureOf(sending)).message).toContain("answered GET /a with 404");
});

it.each(["/other/a", "/home/../other/a"])("sends nothing to %s", async (path) => {
  const { url, requests } = await serve([answer(201)]);
  const sending = sendWithFetch(clientOf(`${url}/home`), TERMS, (fetch) => fetch(url + path));
  expect([(await failureOf(sending)).code, requests]).toEqual(["refused", []]);
});
