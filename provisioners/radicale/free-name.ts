import { setTimeout as sleep } from "node:timers/promises";
import { newSecret } from "../../core/engine/credentials.js";
import { McptestError } from "../../core/support/errors.js";
import type { Context } from "../../core/engine/provisioner.js";
import { XML_HEADERS, propfind, textOf } from "../../core/support/webdav.js";
import { Home } from "./home.js";
import type { RadicaleSettings } from "./settings.js";

/** Throws unless a DAV server answers. Gives the time on its clock. */
export async function reach(home: Home): Promise<number> {
  const { headers, status } = await home.http
    .anonymous()
    .send({ method: "OPTIONS", path: "", expect: [200, 204, 401] });
  if (status !== 401 && !String(headers.dav).includes("calendar-access")) {
    throw new McptestError(
      "server",
      `The server at ${home.http.service.url} does not speak CalDAV.`,
      "Set `radicale.url` to Radicale's root, with its path prefix if it has one.",
    );
  }
  return Date.parse(headers.date ?? "");
}

/** Whether our login gets a 500. Any other failure is left to the next request, which reports it. */
export function failsOnLogin(home: Home): Promise<boolean> {
  const request = { method: "OPTIONS", path: "", expect: [500] };
  return home.http.send(request).then(
    () => true,
    () => false,
  );
}

/** Our mark in the htpasswd says nothing about a server that lets anybody in. */
export async function refuseOpenServer(settings: RadicaleSettings, context: Context): Promise<void> {
  const { http } = await Home.open(settings, context, newSecret());
  const { status } = await http.send({
    method: "PROPFIND",
    path: "",
    headers: { ...XML_HEADERS, depth: "0" },
    // Radicale 3.1 answers 500 when it meets a line of another hash kind.
    expect: [207, 401, 403, 500],
  });
  if (status !== 207) return;
  throw new McptestError(
    "refused",
    `Radicale at ${settings.url} accepts any password, so ${settings.htpasswd} cannot show whose account "${context.user}" is.`,
    "Set `type = htpasswd` under [auth] in Radicale's config.",
  );
}

/**
 * A moment on the server's clock that is later than any earlier write and not later than our next one.
 * The clock shows whole seconds, so this takes one.
 */
export async function nextSecond(home: Home, { signal }: Context): Promise<number> {
  const now = await reach(home);
  await sleep(1000, undefined, { signal });
  return now + 1000;
}

/** An empty collection made since `firstLogin` comes from the server's `predefined_collections`. */
export async function holdsData(home: Home, firstLogin: number): Promise<boolean> {
  for (const collection of await home.collections()) {
    if (collection.shared) continue;
    const listing = await propfind(home.http, home.pathOf(collection.name), 0, ["{DAV:}getlastmodified"]);
    const modified = Date.parse((listing && textOf(listing.self, "{DAV:}getlastmodified")) ?? "");
    if (!(modified >= firstLogin) || (await home.items(collection)).size > 0) return true;
  }
  return false;
}
