import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { answer, clientOf, serve, type Answer } from "./loopback.js";
import { failureOf, recordingTask } from "./support.js";

// The pauses between attempts are noted and not waited for.
vi.mock("node:timers/promises", () => ({ setTimeout: vi.fn(() => Promise.resolve()) }));
const pauses = (): unknown[] => vi.mocked(sleep).mock.calls.map(([milliseconds]) => milliseconds);
beforeEach(() => void vi.mocked(sleep).mockClear());

const GET = { method: "GET", path: "notes?token=hunter2", expect: [200] };
const POST = { ...GET, method: "POST", body: "once" };
const ok = answer(200, {}, "fine");
const drop: Answer = (response) => response.destroy();
const stall: Answer = () => undefined;
const cutOff: Answer = (response) =>
  response.writeHead(200, { "content-length": 99 }).write("half", () => response.destroy());

it("sends the login and the body below the service's prefix", async () => {
  const { url, requests } = await serve([ok]);
  const client = clientOf(`${url}/prefix/`);
  expect(String((await client.send({ ...GET, method: "PUT", path: "a%20b", body: "Grüße" })).body)).toBe(
    "fine",
  );
  await client.anonymous().send({ ...GET, path: "" });
  expect(requests).toEqual([
    { url: "/prefix/a%20b", authorization: "Basic YW5uYTrDpA==", body: "Grüße" },
    { url: "/prefix/", authorization: undefined, body: "" },
  ]);
});

it.each(["../anna", "a/%2E%2e/%2e./anna", "a\\..\\anna", "a/.."])("sends nothing to %s", async (path) => {
  const { url, requests } = await serve([ok]);
  const { code } = await failureOf(clientOf(`${url}/mcptest`).send({ ...GET, method: "DELETE", path }));
  expect([code, requests]).toEqual(["refused", []]);
});

describe("the deadline ends", () => {
  const trickle: Answer = (response) => {
    const timer = setInterval(() => response.write("."), 5);
    response.on("close", () => clearInterval(timer));
  };

  it.each<[string, Answer]>([
    ["a stall before the answer", stall],
    ["a stall in the body", (response) => response.writeHead(200).write("half")],
    ["a stall in a body of no length", (response) => response.socket?.write("HTTP/1.0 200 OK\r\n\r\nhalf")],
    ["a trickle", trickle],
  ])("%s, after one more try", async (_, behaviour) => {
    const { url } = await serve([behaviour]);
    const task = recordingTask();
    const { exitCode, message } = await failureOf(clientOf(url, { timeoutMs: 100 }, task).send(GET));
    expect([exitCode, message]).toEqual([4, `Server at ${url} did not answer GET /notes within 0.1 s.`]);
    expect(task.said.detail).toEqual(Array(2).fill("Server: GET /notes ETIMEDOUT"));
  });

  it("a switch to another protocol", async () => {
    const { url } = await serve([answer(101, { connection: "upgrade", upgrade: "websocket" })]);
    expect((await failureOf(clientOf(url, { timeoutMs: 100 }).send(GET))).code).toBe("unreachable");
  });
});

it("gives up on an answer that is fast and endless", async () => {
  const chunk = Buffer.alloc(2 ** 20);
  const endless = new Readable({ read: () => endless.push(chunk) });
  const { url } = await serve([(response) => endless.pipe(response)]);
  expect((await failureOf(clientOf(url).send(GET))).message).toContain("more than 128 MiB");
});

describe("retries", () => {
  const MAY_HAVE_ACTED = Object.entries({
    drop,
    cutOff,
    500: answer(500),
    502: answer(502),
    503: answer(503),
  });

  it.each(MAY_HAVE_ACTED)("repeat a PUT after %s", async (_, fault) => {
    const { url, requests } = await serve([fault, fault, ok]);
    expect(String((await clientOf(url).send({ ...POST, method: "PUT" })).body)).toBe("fine");
    expect(requests.map(({ body }) => body)).toEqual(["once", "once", "once"]);
  });

  it.each(MAY_HAVE_ACTED)("never repeat a POST after %s", async (_, fault) => {
    const { url, requests } = await serve([fault, ok]);
    await failureOf(clientOf(url).send(POST));
    expect(requests).toHaveLength(1);
  });

  it.each([425, 429])("repeat even a POST after %d, and wait as long as the server asks", async (status) => {
    const { url } = await serve([answer(status, { "retry-after": "7" }), answer(status), ok]);
    expect((await clientOf(url).send(POST)).status).toBe(200);
    expect(pauses()).toEqual([7000, 200]);
  });

  it("read Retry-After as a date too", async () => {
    const { url } = await serve([answer(503, { "retry-after": new Date(0).toUTCString() }), ok]);
    await clientOf(url).send(GET);
    expect(pauses()).toEqual([0]);
  });

  it("do not wait for an hour, and say what the server asked for", async () => {
    const { url, requests } = await serve([answer(429, { "retry-after": "3600" })]);
    expect((await failureOf(clientOf(url).send(GET))).message).toContain("429 and Retry-After: 3600");
    expect(requests).toHaveLength(1);
  });

  it.each([drop, answer(503), answer(425)])("end after five attempts (%#)", async (fault) => {
    const { url, requests } = await serve([fault]);
    expect((await failureOf(clientOf(url).send(GET))).exitCode).toBe(4);
    expect([requests.length, pauses()]).toEqual([5, [100, 200, 400, 800]]);
  });

  it.each([401, 404, 507])("do not follow %d", async (status) => {
    const { url } = await serve([answer(status), ok]);
    expect((await failureOf(clientOf(url).send(GET))).message).toContain(`GET /notes with ${status}`);
  });
});

it.each(["text/html; charset=utf-8", "Text/HTML"])(
  "takes %s for a login page, unless it is a download",
  async (type) => {
    const { url } = await serve([answer(200, { "content-type": type }, "<form>")]);
    expect((await failureOf(clientOf(url).send(GET))).message).toContain("login page");
    expect(String((await clientOf(url).send({ ...GET, download: true })).body)).toBe("<form>");
  },
);

it.each([301, 302, 303, 307, 308])(
  "follows no redirect (%d), so no other origin sees the login",
  async (status) => {
    const other = await serve([ok]);
    const { url } = await serve([answer(status, { location: `${other.url}/login` })]);
    expect((await failureOf(clientOf(url).send(GET))).message).toContain(`redirect to ${other.url}/login`);
    expect(other.requests).toEqual([]);
  },
);

it("stops a request under way when the run is interrupted", async () => {
  const task = recordingTask();
  const { url, requests } = await serve([task.abort]);
  await expect(clientOf(url, { timeoutMs: 3_600_000 }, task).send(GET)).rejects.toMatchObject({
    name: "AbortError",
  });
  expect(requests).toHaveLength(1);
});

it("lets an interruption end the pause between attempts", async () => {
  const task = recordingTask();
  await clientOf((await serve([answer(503), ok])).url, {}, task).send(GET);
  expect(vi.mocked(sleep).mock.calls[0]?.[2]?.signal).toBe(task.signal);
});

it.each(
  Object.entries({
    drop,
    "an error": answer(500, {}, "token=hunter2"),
    "a page": answer(200, { "content-type": "text/html" }, "hunter2"),
    "a redirect with a query": answer(302, { location: "/login?next=hunter2" }),
    "a redirect with a fragment": answer(302, { location: "https://a:hunter2@sso.example/#token=hunter2" }),
  }),
)("shows no token after %s", async (_, fault) => {
  const task = recordingTask();
  const { message, hint } = await failureOf(clientOf((await serve([fault])).url, {}, task).send(GET));
  expect(task.said.detail[0]).toContain("GET /notes");
  expect([message, hint, ...task.said.detail].join()).not.toContain("hunter2");
});
