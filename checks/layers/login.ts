import { McptestError } from "../../core/support/errors.js";
import { Failure, LoginRefused, NoAnswer } from "../verdict.js";
import type { Check } from "./check.js";
import { oauthOf, type Access } from "../client/endpoint.js";
import { Link } from "../client/link.js";
import type { Connector } from "../client/connector.js";
import { requireRefusal } from "../judges/items.js";
import { placeholdersIn, type Values } from "../mapping/placeholders.js";
import { isSecretName } from "../../core/support/secrets.js";
import { Trial, randomWord } from "../client/trial.js";
import { listingOf } from "./asking.js";
import { readSample, readVerbsOf, sampleCall, sampledBy } from "./sample.js";

/** Each tries every way to read with credentials that are wrong or missing. */
export function loginChecks(connector: Connector): Check[] {
  const { config } = connector;
  const attempt = (name: string, access: Access, values: Values = {}): Check => ({
    id: `login/${name}`,
    run: (trial) => requireTurnedAway(trial, access, values),
  });
  const { url, command, env, bearer, oauth } = config;
  if (url === undefined) {
    const secrets = placeholdersIn([command, env]).filter(isSecretName);
    const wrong = Object.fromEntries(secrets.map((name) => [name, randomWord()]));
    return secrets.length > 0 ? [attempt("wrong-secret", config, wrong)] : [];
  }
  const all = Object.entries(config.headers ?? {});
  const headers = Object.fromEntries(all.filter(([name]) => !isSecretName(name)));
  const spoiled = all
    .filter(([name]) => isSecretName(name))
    .map(([name, value]) => [name, value.replace(/\S+$/, btoa(`mcptest:${randomWord()}`))] as const);
  if (!bearer && !oauth && spoiled.length === 0) return [];
  return [
    attempt("no-token", { url, headers }),
    attempt("wrong-token", {
      url,
      headers: { ...headers, ...Object.fromEntries(spoiled) },
      bearer: (bearer ?? oauth) && randomWord(),
    }),
    ...(oauth
      ? [attempt("wrong-secret", { ...config, oauth: { ...oauthOf(config), clientSecret: randomWord() } })]
      : []),
  ];
}

async function requireTurnedAway(trial: Trial, access: Access, values: Values): Promise<string> {
  const { connector } = trial;
  const subjects = sampledBy(connector);
  const [subject = connector.readable[0]] = subjects;
  // Without this, a server that refuses everybody would pass.
  if (subject) await readSample(trial, subject);
  [trial.lastCall, trial.lastReply] = [undefined, undefined];
  await connector.makeRoom();
  let link: Link | undefined;
  try {
    link = await Link.open(connector.endpointWith(access, { ...connector.values, ...values }), trial);
    if (!subject)
      throw new Failure("The server lets the client in.", "401 or 403").because(
        "The server accepts a wrong login.",
      );
    // "Not found" from a read would hide that a list takes the backend's 401 for an empty account.
    let detail = "";
    for (const one of subjects)
      for (const verb of readVerbsOf(connector, one)) {
        const [operation, inputs, item] = await sampleCall(trial, one, verb);
        const reply = await new Trial(connector, trial.signal, link).call(operation, inputs);
        if (listingOf(connector, operation, reply).shows(item))
          throw new Failure("The server gives the account's data to a wrong login.", "A refusal").because(
            "The server gives the account's data to a wrong login.",
          );
        if (!reply.refusal)
          throw new Failure(
            `The server accepted a wrong login: ${operation} gives no error.`,
            "A refusal. If the server reports errors as ordinary text, set `errorText`",
          ).because(
            "With a wrong secret the server answers as if the account were empty, and gives no error.",
          );
        detail = requireRefusal(reply, "a wrong login");
      }
    return detail;
  } catch (error) {
    if (error instanceof LoginRefused) return "Refused at the login.";
    const isGone = error instanceof NoAnswer || error instanceof McptestError;
    if (isGone && access.command && error.message.includes("exited with")) return "The server exits.";
    // With no login of ours it may have read somebody's real data, so the answer is left behind.
    throw error instanceof Failure && !isGone
      ? new Failure(error.message, error.expected).because(
          error.cause ?? "A wrong login is not turned away cleanly.",
        )
      : error;
  } finally {
    await link?.close();
  }
}
