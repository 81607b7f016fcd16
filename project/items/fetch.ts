import { McptestError } from "../../core/support/errors.js";
import { ANY_STATUS, basicAuth, HttpClient } from "../../core/support/http.js";
import { assertContained, encodePath } from "../../core/support/paths.js";
import { homeOf } from "../homes.js";
import type { Stage } from "../stage.js";
import { Scene } from "./scene.js";

const WITHOUT_BODY = [204, 205, 304];

/** One request as the account's user. It is never repeated, and follows no redirect. */
export async function fetchFrom(
  stage: Stage,
  backend: string,
  path: string,
  init: RequestInit,
): Promise<Response> {
  const { connection, project, task } = stage;
  const { server: told, url: toldHome, password, token } = homeOf(connection, backend);
  if (told === undefined)
    throw new McptestError(
      "usage",
      `The backend "${backend}" does not speak HTTP.`,
      "`urlOf` gives an item's file.",
    );
  const scene = await Scene.named(backend, stage);
  const { target } = scene;
  // Past the fault proxy, like all of our requests.
  const server = target.address;
  const direct = (url: string): string =>
    url.startsWith(`${told}/`) ? server + url.slice(told.length) : url;
  const home = direct(toldHome);
  const isUrl = /^(\/|https?:\/\/)/.test(path);
  // Only a Joplin path has a query. Elsewhere a question mark is part of a name.
  const names = token === undefined ? path : path.replace(/\?.*/s, "");
  if (!isUrl && names !== "") assertContained(names.replace(/\/$/, ""));
  const url = new URL(isUrl || token !== undefined ? direct(path) : `./${encodePath(path)}`, home);
  if (!url.href.startsWith(`${server}/`))
    throw new McptestError(
      "refused",
      `${url.origin}${url.pathname} is not on ${server}, and the account's login goes nowhere else.`,
      "Give a path below the account's root.",
    );
  if (token !== undefined) url.searchParams.set("token", token);

  const headers = password === undefined ? {} : basicAuth(connection.user, password);
  const context = await scene.context();
  // A token counts for whoever has the name now. Only the drive's id is ours alone, and opening a store asks for it.
  if (target.login && !url.href.startsWith(home)) await target.store?.(context);
  const login = await target.login?.(context);
  const service = { name: target.label, url: server, headers, login, trust: await target.trust?.() };
  const signal = AbortSignal.any([task.signal, ...(init.signal ? [init.signal] : [])]);
  const http = new HttpClient({ ...service, timeoutMs: project.config.timeoutMs }, { ...task, signal });
  // It turns any kind of body into bytes, and gives a form its boundary.
  const request = new Request(url, init);
  const destination = request.headers.get("destination");
  if (destination) request.headers.set("destination", direct(destination));
  const answer = await http.send({
    method: request.method,
    path: url.href.slice(server.length + 1).replace(/#.*/s, ""),
    headers: Object.fromEntries(request.headers),
    body: Buffer.from(await request.arrayBuffer()),
    expect: ANY_STATUS,
    download: true,
    once: true,
  });
  const pairs = Object.entries(answer.headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  const body = WITHOUT_BODY.includes(answer.status) ? null : new Uint8Array(answer.body);
  return new Response(body, { status: answer.status, headers: pairs });
}
