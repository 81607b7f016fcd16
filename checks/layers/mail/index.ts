// The checks that only mail has.
import type { Connector } from "../../client/connector.js";
import type { Trial } from "../../client/trial.js";
import { accountsBeyond, takesAnyLogin } from "../../mapping/mail-accounts.js";
import { Unchecked } from "../../verdict.js";
import type { Check } from "../check.js";
import { readSample } from "../sample.js";
import { Desk, forbidOthers } from "./desk.js";
import { filingChecks } from "./filing.js";
import { sendChecks } from "./sending.js";

export function mailChecks(connector: Connector, edge: boolean): Check[] {
  const looks = (["list", "search"] as const)
    .filter((verb) => !edge && connector.maps(`mail.${verb}`))
    .map((verb) => ({ id: `mail.${verb}/stays-unread`, run: (trial: Trial) => look(trial, verb) }));
  return [...looks, ...sendChecks(connector, edge), ...filingChecks(connector, edge)];
}

/** The checks of the mail that its usual login does not see. They come in a row, so that it restarts only once. */
export function otherAccountChecks(connector: Connector, checksOf: (other: Connector) => Check[]): Check[] {
  if (!connector.subjects.includes("mail")) return [];
  return accountsBeyond(connector.setting, connector.wholeSetting).flatMap((account): Check[] => {
    const other = connector.loggedInTo(account);
    const checks = checksOf(other);
    if (takesAnyLogin(connector)) return checks.map((check) => ({ ...check, connector: other }));
    const unreached = new Unchecked(`Its login does not see the mail account ${account}.`).because(
      "A login sees one mail account: start the server with {imap.user}, or add a connector with that `mailAccount`.",
    );
    return checks.length > 0 ? [{ id: `mail/${account}`, run: () => Promise.reject(unreached) }] : [];
  });
}

/** A server that fetches with BODY[] in place of BODY.PEEK[] marks all that it lists as read. */
async function look(trial: Trial, verb: "list" | "search"): Promise<string> {
  const desk = await Desk.of(trial);
  const { address, marker } = await desk.plant();
  await desk.show();
  const [reply, refiling] = await desk.watch(() =>
    trial.answer(`mail.${verb}`, { ...address, query: marker }),
  );
  forbidOthers(refiling, [], `mail.${verb} marks mail as read, or changes it otherwise.`);
  // Without this, a server that answers nothing would pass.
  if (!reply.reveals(`Scratch ${marker}`)) await readSample(trial, "mail", verb);
  return "No mail has changed.";
}
