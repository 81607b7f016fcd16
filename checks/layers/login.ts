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
import { readSample, sampleCall } from "./sample.js";

/** Each tries one read with credentials that are wrong or missing. */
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
  const [subject] = connector.readable;
  // Without this, a server that refuses everybody would pass.
  if (subject) await readSample(trial, subject);
  [trial.lastCall, trial.lastReply] = [undefined, undefined];
  await connector.makeRoom();
  let link: Link | undefined;
  try {
    link = await Link.open(connector.endpointWith(access, { ...connector.values, ...values }), trial);
    if (!subject) throw new Failure("The server lets the client in.", "401 or 403");
    const [operation, inputs, item] = await sampleCall(trial, subject);
    const reply = await new Trial(connector, trial.signal, link).call(operation, inputs);
    if (listingOf(connector, operation, reply).shows(item))
      throw new Failure("The server gives the account's data to a wrong login.", "A refusal");
    if (!reply.refusal)
      throw new Failure(
        "The server accepted a wrong login.",
        "A refusal. If the server reports errors as ordinary text, set `errorText`",
      );
    return requireRefusal(reply, "a wrong login");
  } catch (error) {
    if (error instanceof LoginRefused) return "Refused at the login.";
    const isGone = error instanceof NoAnswer || error instanceof McptestError;
    if (isGone && access.command && error.message.includes("exited with")) return "The server exits.";
    // With no login of ours it may have read somebody's real data, so the answer is left behind.
    throw error instanceof Failure && !isGone ? new Failure(error.message, error.expected) : error;
  } finally {
    await link?.close();
  }
}
