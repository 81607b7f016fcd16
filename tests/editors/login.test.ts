import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { HtpasswdLogin } from "../../provisioners/radicale/login.js";
import type { HashKind } from "../../provisioners/radicale/settings.js";
import { ENCODINGS, failureOf, scratch } from "../core/support.js";
import { contextFor } from "./support.js";

async function loginIn(content: string | Buffer, hash?: HashKind, secret = "secret") {
  const htpasswd = join(await scratch({ users: content }), "users");
  const settings = { url: "https://dav.example", htpasswd, hash };
  const login = new HtpasswdLogin(settings, contextFor("mcptest", { secret }), async () => false);
  return { login, htpasswd, text: () => readFile(htpasswd, "latin1") };
}

describe("the test user's login", () => {
  it.each([
    ["", /\nmcptest:\$2b\$05\$/],
    ["anna:$apr1$x\n", /\nmcptest:\$apr1\$/],
    ["anna:$6$x\n", /\nmcptest:\$6\$/],
    ["anna:words\n", /\nmcptest:secret\n/],
    ["anna:$apr1$x\nben:$2y$x\n", /\nmcptest:\$2b\$/],
    ["mcptest:$5$x\n", /\nmcptest:\$5\$/],
  ])("takes the kind of hash in %j", async (content, expected) => {
    const { login, text } = await loginIn(content);
    await login.write("manages");
    expect(await text()).toMatch(expected);
  });

  it("takes the configured kind over the neighbours'", async () => {
    const { login, text } = await loginIn("anna:$2y$x\nmcptest:secret\n", "md5");
    await login.write("manages");
    expect(await text()).toMatch(/\nmcptest:\$apr1\$/);
  });

  it("keeps a hash that works, and leaves bytes that are not UTF-8 as they were", async () => {
    const original = "j\xF6rg:$2y$\xFF\r\nanna:$2y$x";
    const { login, text } = await loginIn(Buffer.from(original, "latin1"));
    await login.write("manages");
    const written = await text();
    await login.write("manages");
    expect(await text()).toBe(written);
    expect(written).toContain(`mcptest:${await login.workingHash()}\r\n`);
    await login.remove();
    expect(await text()).toBe(original);
  });

  it.each(["mcptest:wrong\n", "mcptest:secret\nmcptest:secret\n", "anna:$2y$x\nmcptest:secret\n"])(
    "does not count as working in %j",
    async (content) => {
      expect(await (await loginIn(content)).login.workingHash()).toBeUndefined();
    },
  );

  it("is neither tried nor removed once somebody else has the name", async () => {
    const { login, htpasswd, text } = await loginIn("");
    expect(await login.tryOut()).toBe(true);
    await writeFile(htpasswd, "mcptest:theirs\n");
    expect(await login.tryOut()).toBe(false);
    await login.remove();
    expect(await text()).toBe("mcptest:theirs\n");
  });

  it.each([
    ["in UTF-16", ENCODINGS["UTF-16LE"]("anna:x\n"), "UTF-16"],
    ["that is only a BOM", Buffer.from("\uFEFF"), "byte order mark"],
    ["with a BOM before our name", Buffer.from("\uFEFFmcptest:x\nanna:y\n"), "byte order mark"],
  ])("is not written into a file %s", async (_, content, cause) => {
    const { login, htpasswd } = await loginIn(content);
    expect((await failureOf(login.write("manages"))).message).toContain(cause);
    expect(await readFile(htpasswd)).toEqual(content);
  });

  it("is not written with a password that would break its line", async () => {
    const { login, text } = await loginIn("anna:x\n", undefined, "a\nanna:b");
    expect((await failureOf(login.write("manages"))).message).toContain("line break");
    expect(await text()).toBe("anna:x\n");
  });

  it("makes no htpasswd file, which the server would not be reading", async () => {
    const { login, htpasswd, text } = await loginIn("");
    await rm(htpasswd);
    expect((await failureOf(login.write("manages"))).hint).toContain("htpasswd_filename");
    await expect(text()).rejects.toThrow("ENOENT");
  });
});
