import { readdir, stat, writeFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { failureOf } from "../core/support.js";
import { configWith } from "./support.js";

describe("entries that somebody else made", () => {
  it.each([
    ["where we would write", {}],
    ["for a backend that is off, to which our alias would lead", { addresses: { mail: "/mail" } }],
  ])("are refused %s", async (_, settings) => {
    const { open, text, original } = await configWith({ ocis_users: { mcptest: "theirs" } });
    const { provisioner, write, remove, secrets } = open(settings);
    expect(await provisioner.inspect()).toBe("foreign");
    expect((await failureOf(write())).code).toBe("refused");
    await remove();
    expect(await secrets(false)).toEqual({});
    expect(await text()).toBe(original);
  });

  it("are refused when they appear between the plan and its write", async () => {
    const { open, path, text } = await configWith({});
    const plan = await open().provisioner.planAccount();
    await writeFile(path, '{"mail_roots": {"mcptest": "/theirs"}}');
    expect((await failureOf(plan.apply())).code).toBe("refused");
    expect(await text()).toBe('{"mail_roots": {"mcptest": "/theirs"}}');
  });

  it("give their secrets to an adoption, and are ours after it", async () => {
    const { open } = await configWith({
      radicale_users: { anna: "no", mcptest: "r" },
      ocis_users: { mcptest: { password: "o" } },
      joplin_data_api: { mcptest: { url: "u", token: "j" } },
    });
    const secrets = await open().secrets(true);
    expect(secrets).toEqual({ radicale: "r", ocis: "o", joplin: "j" });
    await open({}, { adopting: true, secrets: { ...secrets, "server-config": "t" } }).write();
    expect(await open().provisioner.inspect()).toBe("ours");
    expect(await open().secrets(false)).toEqual(secrets);
  });

  it("refuse even an adoption where the alias points at another user", async () => {
    const { open, text, original } = await configWith({ user_aliases: { test: "anna" } });
    const { provisioner, write } = open({}, { adopting: true });
    for (const attempt of [() => provisioner.inspect(), write]) {
      expect(await failureOf(attempt())).toMatchObject({
        code: "refused",
        message: expect.stringContaining(`points at "anna"`),
      });
    }
    expect(await text()).toBe(original);
  });

  it.each([{ test: { token: "theirs" } }, { test: { token: "" } }, { "test.token": "theirs" }])(
    "keep the token in %j",
    async (content) => {
      const { open, text, original } = await configWith(content);
      await open().write();
      expect(await text()).not.toContain("mcptest-t");
      await open().remove();
      expect(await text()).toBe(original);
    },
  );
});

describe("shapes", () => {
  it("are filled in, and give the secret back also from inside a text", async () => {
    const { open, values } = await configWith({ radicale_users: { anna: { login: "a", at: [] } } });
    const shapes = {
      radicale_users: { login: "{user}:{password}", at: ["{url}", "{path}", 1] },
      joplin_data_api: "{url}/notes?token={token}",
    };
    const { write, secrets } = open({ shapes });
    await write();
    expect((await values()).radicale_users.mcptest).toEqual({
      login: "mcptest:mcptest-r",
      at: ["https://dav.example/prefix", "/prefix/mcptest/", 1],
    });
    expect(await secrets(false)).toEqual({ radicale: "mcptest-r", ocis: "mcptest-o", joplin: "mcptest-j" });
  });
});

describe("a changed config", () => {
  it("drops the entries of a backend that is off, and keeps those of one that is not set up", async () => {
    const { open, values } = await configWith({});
    await open().write();
    await open({ addresses: { ocis: undefined, mail: "/mail" } }).write();
    const { radicale_users, ocis_users } = await values();
    expect([radicale_users, ocis_users]).toEqual([{}, { mcptest: "mcptest-o" }]);
  });

  it("leaves no token of an earlier client behind", async () => {
    const { open, text, original } = await configWith({ port: 1 });
    await open({ client: "earlier" }).write();
    await open().write();
    await open().remove();
    expect(await text()).toBe(original);
  });
});

describe("the MCP servers", () => {
  const RESTART = [expect.stringMatching(/config\.json has changed, so restart the MCP servers/)];
  async function warningsOf({ write, warnings }: { write: () => Promise<void>; warnings: string[] }) {
    await write();
    return warnings;
  }

  it("are to be restarted when their file has changed, and only then", async () => {
    const { open, path, values } = await configWith({});
    expect([await warningsOf(open()), await warningsOf(open())]).toEqual([RESTART, []]);
    await writeFile(path, JSON.stringify({ ...(await values()), mcptest_managed: undefined }));
    expect(await warningsOf(open({}, { adopting: true }))).toEqual([]);
  });

  it("cannot have read our own file before it is there", async () => {
    const { open } = await configWith();
    expect(await warningsOf(open({ own: true }))).toEqual([]);
    expect(await warningsOf(open({ own: true, addresses: { mail: "/moved" } }))).toEqual(RESTART);
  });
});

describe("a file that we created", () => {
  it("is private, has the servers' addresses, and goes with the account", async () => {
    const { open, path, folder, values } = await configWith();
    await open().write();
    expect((await stat(path)).mode & 0o777).toBe(0o600);
    expect((await values()).ocis_url).toBe("https://files.example");
    await open().remove();
    expect(await readdir(folder)).toEqual([]);
  });

  it("stays once a real user has joined it, with the address that this user needs", async () => {
    const { open, path, values } = await configWith();
    await open().write();
    const theirs = { radicale_url: "https://real.example", radicale_users: { anna: "a" } };
    const joined = { ...(await values()), ...theirs, radicale_users: { mcptest: "mcptest-r", anna: "a" } };
    await writeFile(path, JSON.stringify(joined));
    await open().write();
    await open().remove();
    expect(await values()).toEqual(theirs);
  });

  it("is written anew when it is in our output folder and broken", async () => {
    const { open, values } = await configWith("{ broken");
    await open({ own: true }).write();
    expect(await values()).toMatchObject({ test: { token: "mcptest-t" }, user_aliases: { test: "mcptest" } });
    expect(await values()).not.toHaveProperty("mcptest_managed");
  });
});

it.each(
  [
    ["", "line 1: it is empty"],
    ["[]", "line 1: it must hold one JSON object"],
    ['{\n"a": "hunter2"\n"b": 1}', "line 3: this is not JSON (comma expected)"],
    ['{\n"ocis_users": ["hunter2"]}', 'line 2: "ocis_users" must be an object'],
    ['{"ocis_users": {},\n"ocis_users": {}}', 'line 2: "ocis_users" is there twice'],
    [`{"a":${"[".repeat(100_000)}`, "deeper than the limit of 64"],
    [`{}${" ".repeat(8 * 2 ** 20)}`, "larger than the limit of 8192 KiB"],
    ['{"mcptest_managed": "yes"}', "is damaged"],
    ['{"mcptest_managed": {"users": {"mcptest": ["admins"]}, "added": []}}', "is damaged"],
  ].map(([content = "", cause = ""]) => ({ content, cause })),
)("leaves a file alone and says $cause", async ({ content, cause }) => {
  const { open, text } = await configWith(content);
  const { message } = await failureOf(open().write());
  expect(message).toContain(cause);
  expect(message).not.toContain("hunter2");
  expect((await text()) === content).toBe(true);
});
