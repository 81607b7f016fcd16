import { expect, it } from "vitest";
import { hasType, propfind, textOf } from "../../core/support/webdav.js";
import { answer, clientOf, serve } from "./loopback.js";
import { failureOf } from "./support.js";

const propstat = (properties: string, status = "200 OK"): string =>
  `<d:propstat><d:prop>${properties}</d:prop><d:status>HTTP/1.1 ${status}</d:status></d:propstat>`;
const entry = (href: string, content = ""): string =>
  `<d:response><d:href>${href}</d:href>${content}</d:response>`;
const multistatus = (...entries: string[]): string =>
  `<d:multistatus xmlns:d="DAV:">${entries.join("")}</d:multistatus>`;

async function list(body: string, status = 207) {
  const { url } = await serve([answer(status, {}, body)]);
  return propfind(clientOf(url), "home/", 1, ["{DAV:}displayname"]);
}

it("reads a listing in any order, with names decoded and text kept as text", async () => {
  const named =
    propstat("<d:displayname>007 &amp;amp;</d:displayname>") + propstat("<d:getetag/>", "404 Not Found");
  const folder = propstat('<resourcetype xmlns="DAV:"><collection/></resourcetype>');
  const { self, children } = (await list(
    multistatus(entry("/home/a%20%23%C3%A4", named), entry("/home/", folder), entry("/home/100%")),
  ))!;
  expect([self.name, ...children.map(({ name }) => name)]).toEqual(["home", "a #ä", "100%"]);
  expect([self, children[0]!].map((found) => hasType(found, "{DAV:}collection"))).toEqual([true, false]);
  expect(textOf(children[0]!, "{DAV:}displayname")).toBe("007 &amp;");
  expect([textOf(children[0]!, "{DAV:}getetag"), children[0]!.failures]).toEqual([undefined, [404]]);
});

it("tells a missing path from an empty one", async () => {
  expect(await list("", 404)).toBeUndefined();
  expect((await list(multistatus(entry("/home/"))))?.children).toEqual([]);
});

it.each([
  ["is empty", ""],
  ["is another document", "<html/>"],
  ["lists nothing", multistatus()],
  ["is cut off between two entries", multistatus(entry("/home/")).replace("</d:multistatus>", "")],
  ["is cut off inside a tag", multistatus(entry("/home/"), entry("/home/a")).slice(0, -20)],
  ["lists the folder above", multistatus(entry("/home/"), entry("/home/%2E%2E"))],
  ["lists a name with a slash", multistatus(entry("/home/"), entry("/home/..%2Fanna"))],
])("refuses an answer that %s", async (_, body) => {
  expect((await failureOf(list(body))).message).toContain("not WebDAV");
});
