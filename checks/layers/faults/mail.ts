// The writes of mail, judged in the Maildir and in what the SMTP server has taken.
import { accountOf, messageAt } from "../../../core/manifest/maildir.js";
import type { Connector } from "../../client/connector.js";
import type { Reply } from "../../client/reply.js";
import type { Trial } from "../../client/trial.js";
import { saysSetback } from "../../judges/outcomes.js";
import { Desk, nameOf } from "../mail/desk.js";
import { FILING_OPERATIONS } from "../mail/filing.js";
import { newLetter } from "../mail/sending.js";
import type { Attempt, Probe } from "./attempt.js";
import { falseSuccess, lostItem, requireAtMostOne } from "./writes.js";

export function mailProbes(connector: Connector): Probe[] {
  const probes: Probe[] = [
    { subject: "mail", operation: "mail.send", service: "smtp", effect: "adds", prepare: send },
    ...FILING_OPERATIONS.map((operation): Probe => ({
      ...{ subject: "mail", operation, service: "imap", effect: "changes" },
      prepare: (trial) => file(trial, operation),
    })),
  ];
  return probes.filter(({ operation }) => connector.maps(operation));
}

/** A tool that takes several mails may count its failures in an ordinary reply. */
function claimsSuccess(reply: Reply, usual?: Reply): boolean {
  return !reply.refusal && !(usual && saysSetback(reply, usual));
}

async function send(trial: Trial): Promise<Attempt> {
  const desk = await Desk.of(trial);
  const { fields } = newLetter(trial);
  const earlier = await desk.sentCount();
  return {
    call: () => trial.call("mail.send", { account: accountOf(desk.usual), ...fields }),
    async judge(reply, usual) {
      const isClaimed = claimsSuccess(reply, usual);
      if (isClaimed) await desk.awaitArrival(earlier);
      const arrived = (await desk.sentCount()) - earlier;
      requireAtMostOne(arrived, "the SMTP server");
      if (isClaimed && arrived === 0) throw falseSuccess(reply, usual, "no mail has reached the SMTP server");
    },
  };
}

async function file(trial: Trial, operation: (typeof FILING_OPERATIONS)[number]): Promise<Attempt> {
  const desk = await Desk.of(trial);
  const { marker, address, mailbox, letters } = await desk.plant();
  await desk.show();
  return {
    call: () => trial.call(operation, { ...address, destination: nameOf(desk.other) }),
    async judge(reply, usual) {
      const copies = (await trial.find("mail", marker)).flatMap(({ path }) => messageAt(path) ?? []);
      if (copies.length === 0 && operation !== "mail.delete") throw lostItem("every mailbox");
      // A move that has failed halfway may leave a copy, as long as the server says that it failed.
      if (!claimsSuccess(reply, usual)) return;
      const live = copies.filter((one) => !one.letters.includes("T"));
      const original = live.find((one) => one.mailbox === mailbox);
      if (original && (operation !== "mail.flag" || original.letters === letters))
        throw falseSuccess(reply, usual, "the mail is as it was");
      if (operation === "mail.move" && live.length === 0) throw lostItem("every mailbox");
      requireAtMostOne(live.length, "the mailboxes");
    },
  };
}
