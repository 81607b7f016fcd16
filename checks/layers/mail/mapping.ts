// What is wrong with a mapping of mail, as far as that shows with no server.
import { accountOf } from "../../../core/manifest/maildir.js";
import { expandVariables } from "../../../core/support/variables.js";
import type { Connector } from "../../client/connector.js";
import { mailAccountsOf } from "../../mapping/mail-accounts.js";
import { placeholdersIn } from "../../mapping/placeholders.js";
import { leavesOf } from "../../text.js";

/** RFC 2606 and RFC 6761. */
const RESERVED = /(^|\.)(example\.(com|net|org)|example|test|invalid)$/i;

/** The problem, to follow the connector's key, and the next step. */
export function mailProblemOf(connector: Connector): [problem: string, hint: string] | undefined {
  const { config, wholeSetting: setting } = connector;
  const needs = {
    imap: connector.usesImap,
    smtp: connector.maps("mail.send") || placeholdersIn(config).some((name) => name.startsWith("smtp.")),
  };
  for (const [server, isNeeded] of Object.entries(needs))
    if (isNeeded && !(`${server}.host` in setting.values))
      return [
        `\` needs the ${server.toUpperCase()} server, which is off or not set up`,
        `Set \`mail: { ${server}: true }\`, and run \`mcptest recreate\`.`,
      ];

  if (config.mailAccount !== undefined) {
    const seeded = setting.manifest.containers("mailbox").map(({ path }) => accountOf(path));
    const accounts = [...new Set([...mailAccountsOf(setting), ...seeded])];
    if (!accounts.includes(config.mailAccount))
      return [
        `.mailAccount\` is "${config.mailAccount}", which is not seeded`,
        `Give one of ${accounts.join(", ")}, or add its preset.`,
      ];
  }

  if (!connector.maps("mail.send")) return undefined;
  const texts = leavesOf(connector.mappingsOf("mail.send")).map((text) =>
    expandVariables(text, "connectors"),
  );
  const domain = texts
    .flatMap((text) => text.match(/(?<=\S@)[^\s<>,;"]+/g) ?? [])
    .find((one) => !RESERVED.test(one));
  if (domain === undefined && connector.uses("mail.send", "to")) return undefined;
  return [
    `.ops.mail.send\` ${domain ? `has an address at ${domain}` : "lacks {to}"}, so a mail could reach a real person`,
    "Use {to}, {cc} and {bcc}, which are at a reserved domain, and {smtp.user} as the sender.",
  ];
}
