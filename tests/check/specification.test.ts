import { describe, expect, test } from "vitest";
import type { Trial } from "../../dist/checks/client/trial.js";
import { versionsCheck } from "../../dist/checks/layers/contract/protocol.js";
import { caseOf, runChecks, said, serve, tool, type Script } from "./http-server.js";

const PASSED = "passed: As expected.";
const cases = { hello: caseOf("echo", { text: "Hello" }) };
const echo = (trial: Trial) => trial.callTool({ name: "echo", args: {} });
const only = (run: (trial: Trial) => Promise<unknown>) => ({
  checks: () => [{ id: "it", run: async (trial: Trial) => String(await run(trial)) }],
});

describe("an error of the client's own", () => {
  const refused = { refused: caseOf("echo", { refusal: true }) };
  const withOutput = (sum: object) => [
    tool("echo", { outputSchema: { type: "object", properties: { sum } } }),
  ];

  test("is no refusal where the outputSchema has a dangling $ref", async () => {
    const { url } = await serve({ tools: withOutput({ $ref: "#/$defs/gone" }) });
    const { verdicts } = await runChecks({ url, cases: refused });
    expect(verdicts["case/refused"]).toMatch(/^failed: A tool's outputSchema is no valid schema/);
  });

  test("is told from a server's error with the same words", async () => {
    const call = () => {
      throw new Error("Structured content does not match the tool's output schema");
    };
    const { url } = await serve({ methods: { "tools/call": call } });
    expect((await runChecks({ url, cases: refused })).verdicts["case/refused"]).toBe(PASSED);
  });

  test("is still raised on a new connection, which has listed no tools", async () => {
    const call = () => ({ content: [], structuredContent: { sum: "three" } });
    const { url } = await serve({ tools: withOutput({ type: "number" }), methods: { "tools/call": call } });
    const reconnect = only(async (trial) => {
      await trial.connector.disconnect();
      await trial.connector.connect(trial);
      return echo(trial);
    });
    expect((await runChecks({ url }, reconnect)).verdicts.it).toMatch(
      /^failed: .*does not fit its outputSchema/,
    );
  });
});

describe.each([false, true])("with sse: %s, a session that has expired", (sse) => {
  test("is replaced once for all calls that meet its end, and none is made twice", async () => {
    const { url, seen, sessions } = await serve({ sse });
    const burst = only((trial) => {
      sessions.clear();
      return Promise.all([echo(trial), echo(trial), echo(trial)]);
    });
    expect((await runChecks({ url }, burst)).verdicts.it).toBe("passed: Hello,Hello,Hello");
    expect(seen.join()).toBe("initialize,tools/list,initialize,tools/call,tools/call,tools/call");
  });

  test("is not replaced for ever where every call gets a 404", async () => {
    const { url, seen } = await serve({ sse, intercept: (_, body) => body.includes("tools/call") && [404] });
    expect((await runChecks({ url, cases })).verdicts["case/hello"]).toMatch(/^failed: .*HTTP 404/);
    expect(seen.filter((method) => method === "initialize")).toHaveLength(2);
  });
});

describe("the HTTP+SSE transport", () => {
  test("carries calls and the measuring of versions", async () => {
    const { url } = await serve({ sse: true });
    expect((await runChecks({ url, cases })).verdicts["case/hello"]).toBe(PASSED);
    const { verdicts } = await runChecks({ url }, { checks: () => [versionsCheck] });
    expect(verdicts["protocol-versions"]).toBe("passed: It speaks 2024-11-05.");
  });

  test("starts anew after its stream has ended", async () => {
    const { url, sessions } = await serve({ sse: true });
    const cut = only(async (trial) => {
      const closed = new Promise<void>((resolve) => (trial.link.client.onclose = resolve));
      for (const stream of sessions.values()) stream!.end();
      await closed;
      return echo(trial);
    });
    expect((await runChecks({ url }, cut)).verdicts.it).toBe("passed: Hello");
  });

  test("reports a login that the stream rejects", async () => {
    const { url } = await serve({ sse: true, intercept: ({ method }) => method === "GET" && [401] });
    expect((await runChecks({ url })).verdicts.tools).toMatch(/rejected the login \(401\)/);
  });
});

describe("OAuth", () => {
  const oauth = { clientId: "test", clientSecret: "a-long-secret" };
  interface Login extends Pick<Script, "sse"> {
    challenge?: string;
    metadata?: (origin: string) => object;
    metadataPath?: string;
    /** The scope that a call needs, and one that the client cannot have. */
    needed?: string;
    denied?: string;
  }

  /** Gives the path, the resource and the scope of each grant. */
  async function grantsOf(login: Login, path = "/mcp", keys = {}): Promise<string[]> {
    const { challenge = "", metadataPath = "/.well-known/oauth-protected-resource/mcp", metadata } = login;
    const grants: string[] = [];
    const intercept: Script["intercept"] = ({ url, method, headers }, body, origin) => {
      if (url === metadataPath && metadata) return [200, { resource: `${origin}/mcp`, ...metadata(origin) }];
      if (url === "/.well-known/oauth-authorization-server/login") {
        const endpoints = { authorization_endpoint: origin, token_endpoint: `${origin}/grant` };
        return [200, { issuer: `${origin}/login`, response_types_supported: [], ...endpoints }];
      }
      if (url!.startsWith("/.well-known")) return [404];
      const form = new URLSearchParams(body);
      if (form.has("grant_type")) {
        const scope = form.get("scope") ?? "-";
        grants.push(`${url} ${form.get("resource")!.replace(origin, "ORIGIN")} ${scope}`);
        const isDenied = scope.split(" ").includes(login.denied!);
        return isDenied ? [400, { error: "invalid_scope" }] : [200, { access_token: `token-for-${scope}` }];
      }
      if (login.sse && method === "POST" && url === "/mcp") return [405];
      if (!headers.authorization)
        return [401, {}, { "www-authenticate": `Bearer ${challenge.replace("ORIGIN", origin)}` }];
      const lacks =
        login.needed && body.includes("tools/call") && !headers.authorization.includes(login.needed);
      if (!lacks) return undefined;
      return [403, {}, { "www-authenticate": `Bearer error="insufficient_scope", scope="${login.needed}"` }];
    };
    const { origin } = await serve({ intercept, sse: login.sse });
    const { verdicts } = await runChecks({ url: origin + path, oauth: { ...oauth, ...keys }, cases });
    expect(verdicts["case/hello"]).toBe(PASSED);
    return grants;
  }

  test.each([false, true])("follows the challenge's resource_metadata and scope (sse: %s)", async (sse) => {
    const grants = await grantsOf({
      sse,
      challenge: 'resource_metadata="ORIGIN/about", scope="read"',
      metadataPath: "/about",
      metadata: (origin) => ({ authorization_servers: [`${origin}/login`], scopes_supported: ["all"] }),
    });
    expect(grants).toEqual(["/grant ORIGIN/mcp read"]);
  });

  test("asks for scopes_supported, and for none where the client may not have them", async () => {
    const metadata = () => ({ scopes_supported: ["read", "admin"] });
    expect(await grantsOf({ metadata })).toEqual(["/token ORIGIN/mcp read admin"]);
    expect(await grantsOf({ metadata, denied: "admin" })).toEqual([
      "/token ORIGIN/mcp read admin",
      "/token ORIGIN/mcp -",
    ]);
  });

  test("prefers the config's scope, and otherwise adds the one that a 403 names", async () => {
    const challenge = 'scope="read"';
    expect(await grantsOf({ challenge }, "/mcp", { scope: "mine" })).toEqual(["/token ORIGIN/mcp mine"]);
    expect((await grantsOf({ challenge, needed: "write" })).at(-1)).toBe("/token ORIGIN/mcp read write");
  });

  test.each([
    ["", undefined, "ORIGIN"],
    ["/mcp?tenant=a#top", undefined, "ORIGIN/mcp"],
    ["/mcp", "/mcp/", "ORIGIN/mcp/"],
    ["/mcp", "/another", "ORIGIN/mcp"],
  ])("names the resource of '%s', published as %s, %s", async (path, published, resource) => {
    const metadata = published ? (origin: string) => ({ resource: origin + published }) : undefined;
    expect(await grantsOf({ metadata }, path)).toEqual([`/token ${resource} -`]);
  });

  test("asks no other origin for metadata", async () => {
    const asked: unknown[] = [];
    const other = await serve({ intercept: ({ url }) => void asked.push(url) });
    await grantsOf({ challenge: `resource_metadata="${other.origin}/about"` });
    expect(asked).toEqual([]);
  });
});

describe("a resource_link", () => {
  const linking = (uri: string) =>
    serve({
      methods: {
        "tools/call": () => ({ content: [{ type: "resource_link", uri, name: "n1", title: "Shopping" }] }),
        "resources/read": (params) => {
          if (params.uri !== "notes://1") throw new Error("No such note");
          return { contents: [{ uri, text: "Buy leeks" }] };
        },
      },
    });

  test("is read for a case", async () => {
    const { url } = await linking("notes://1");
    const note = caseOf("echo", { text: ["Shopping", "Buy leeks"] });
    expect((await runChecks({ url, cases: { note } })).verdicts["case/note"]).toBe(PASSED);
  });

  test.each([
    ["notes.read", "notes://1", /^passed: Shopping n1 notes:\/\/1\nBuy leeks$/],
    ["notes.list", "notes://1", /^passed: Shopping n1 notes:\/\/1$/],
    ["notes.delete", "notes://1", /^passed: Shopping n1 notes:\/\/1$/],
    ["notes.read", "notes://2", /^passed: \[protocolError\] .*No such note/s],
    ["notes.read", "http://127.0.0.1:1/note", /^unchecked: The reply is only a web link/],
  ] as const)("in the reply to %s, to %s", async (operation, uri, verdict) => {
    const { url } = await linking(uri);
    const call = only((trial) => trial.call(operation, {}));
    const { verdicts } = await runChecks({ url, ops: { [operation]: { tool: "echo" } } }, call);
    expect(verdicts.it).toMatch(verdict);
  });
});

describe("the gate on a mapping's arguments", () => {
  const text = { type: "string" };
  const query = { properties: { query: text }, required: ["query"] };
  const window = { type: "object", properties: { days: { type: "integer" } }, additionalProperties: false };
  const nested = {
    properties: { window: { anyOf: [{ $ref: "#/$defs/window" }, { type: "null" }] } },
    $defs: { window },
  };

  test.each([
    [{ properties: { limit: {} }, allOf: [query] }, { query: "{query}" }, /^passed/],
    [{ ...query, additionalProperties: text }, { query: "{query}", folder: "a" }, /^passed/],
    [{ properties: {}, patternProperties: { "^x-": text } }, { "x-a": "a" }, /^passed/],
    [{ anyOf: [query] }, { query: "{query}", folder: "a" }, /^passed/],
    [nested, { window: { days: "{limit}" } }, /^passed/],
    [{ properties: { query: { type: "string", pattern: "(?P<a>b)" } } }, { query: "b" }, /^passed/],
    [{ allOf: [query] }, {}, /echo requires "query"/],
    [{ allOf: [query] }, { query: "a", qeury: "a" }, /no argument "qeury". It takes: query/],
    [{ ...query, additionalProperties: text }, { query: "{query}", folder: 1 }, /"folder" must be string/],
    [{ properties: { mode: { enum: ["a"] } } }, { mode: "b" }, /"mode" must be equal to one of/],
    [nested, { window: { dais: 1 } }, /no argument "window.dais". It takes: days/],
    [nested, { window: { days: "many" } }, /"window.days" must be integer/],
  ])("holds them against the schema (%#)", async (schema, args, verdict) => {
    const { url } = await serve({ tools: [tool("echo", { inputSchema: { type: "object", ...schema } })] });
    const { verdicts } = await runChecks({ url, ops: { "notes.search": { tool: "echo", args } } });
    expect(verdicts.tools).toMatch(verdict);
  });

  test("keeps {limit} within a maximum that lies deep in the schema", async () => {
    const limit = { anyOf: [{ type: "integer", maximum: 25 }, { type: "null" }] };
    const inputSchema = { type: "object", allOf: [{ properties: { page: { properties: { limit } } } }] };
    const { url } = await serve({
      tools: [tool("echo", { inputSchema })],
      methods: { "tools/call": (params) => said(JSON.stringify(params.arguments)) },
    });
    const ops = { "notes.list": { tool: "echo", args: { page: { limit: "{limit}" } } } };
    const list = only((trial) => trial.call("notes.list", {}));
    expect((await runChecks({ url, ops }, list)).verdicts.it).toBe('passed: {"page":{"limit":25}}');
  });
});

test("reads a list of 70 pages to its end", async () => {
  const page = ({ cursor = "1" }) => ({
    tools: [tool(`tool${cursor}`)],
    nextCursor: cursor === "70" ? undefined : String(Number(cursor) + 1),
  });
  const { url } = await serve({ methods: { "tools/list": page } });
  expect((await runChecks({ url })).verdicts.tools).toMatch(/^passed: 70 tools/);
});
