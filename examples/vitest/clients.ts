// Stands in for the code under test: the least that it takes to talk to each backend.
import type { Account } from "mcptest";

export function ocis({ user, connection }: Account, method: string, path: string): Promise<Response> {
  const { webdavUrl, password } = connection.ocis;
  return send(webdavUrl + encodeURI(path), { method, headers: basic(user, password) });
}

export function radicale({ user, connection }: Account, method: string, path: string): Promise<Response> {
  const { url, password } = connection.radicale;
  return send(`${url}/${user}/${encodeURI(path)}`, { method, headers: basic(user, password) });
}

export function joplin(account: Account, method: string, id: string, fields?: object): Promise<Response> {
  const { url, token } = account.connection.joplin;
  return send(`${url}/notes/${id}?fields=body&token=${token}`, { method, body: JSON.stringify(fields) });
}

function basic(user: string, password: string): Record<string, string> {
  return { authorization: `Basic ${btoa(`${user}:${password}`)}` };
}

async function send(url: string, request: RequestInit): Promise<Response> {
  const response = await fetch(url, request);
  if (!response.ok) throw new Error(`${request.method} ${new URL(url).pathname} gave ${response.status}`);
  return response;
}
