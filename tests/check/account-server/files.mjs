import { posix } from "node:path";
import { contentOf, textOf } from "./content.mjs";
import { FAULT, env, listing, matches, send, textsOf } from "./shared.mjs";

function drive(method, path, options) {
  if (path.split("/").includes("..") && !FAULT?.startsWith("follows-dots"))
    throw new Error("The path leaves the home");
  const home = FAULT === "follows-dots-after-two-slashes" ? `${env.DRIVE_URL}/` : env.DRIVE_URL;
  const encoded = FAULT === "unencoded" ? path : path.split("/").map(encodeURIComponent).join("/");
  const url = `${home}${encoded}`;
  return send(env.DRIVE_PASSWORD, method, url, options);
}

/** A folder's name ends with a slash. */
async function namesIn(path) {
  const [, ...hrefs] = textsOf(await drive("PROPFIND", path, { headers: { depth: "1" } }), "href");
  return hrefs.map((href) => decodeURIComponent(/[^/]+\/?$/.exec(href)[0]));
}

async function pathsBelow(folder) {
  const paths = (await namesIn(folder)).map((name) => posix.join(folder, name));
  return (await Promise.all(paths.map((path) => (path.endsWith("/") ? pathsBelow(path) : path)))).flat();
}

const texts = new Map();
async function indexed(path) {
  if (!texts.has(path)) texts.set(path, textOf(await drive("GET", path)));
  return texts.get(path);
}

async function write({ path, content }) {
  await drive("MKCOL", posix.dirname(path)).catch(() => undefined);
  await drive("PUT", path, { body: FAULT === "ascii" ? content.replace(/[^\n -~]/g, "?") : content });
  return "Written.";
}

export const fileTools = {
  "files.list": async ({ path }) => listing(await namesIn(path)),
  async "files.search"({ query, inText }) {
    const hits = [];
    for (const path of await pathsBelow(""))
      if (matches(inText ? await indexed(path) : posix.basename(path), query)) hits.push(path);
    return hits.join("\n");
  },
  "files.read": async ({ path }) => contentOf(await drive("GET", path)),
  "files.create": write,
  "files.update": (file) => (FAULT === "damages" ? write({ ...file, content: "" }) : write(file)),
  async "files.delete"({ path }) {
    if (FAULT !== "keeps") await drive("DELETE", path);
    return "Deleted.";
  },
};
