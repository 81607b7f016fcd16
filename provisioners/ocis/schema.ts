import type * as z from "zod";
import { command, path, related, text, tls, TLS_RULES, url } from "../../core/support/config-values.js";

export const keys = related(
  {
    url: url.optional().describe("Your server's root"),
    ...tls,
    admin: related(
      {
        user: text.optional().describe("A user with the Admin role"),
        password: text.optional().describe("Its password or an app token, best as ${VARIABLE}"),
        passwordFile: path.optional().describe("A file that holds the same"),
      },
      [["passwordFile", "excludes", "password"]],
    ).optional(),
    command: command
      .optional()
      .describe("Run the real ocis or opencloud in the sandbox, in place of the stand-in"),
  },
  [["admin", "needs", "url"], ...TLS_RULES],
);

export type Keys = z.infer<typeof keys>;

export const template = `# ocis:
#   url: https://127.0.0.1:9200
#   caFile: /var/lib/ocis/proxy/server.crt # or \`insecure: true\`
#   admin: # only recreate and destroy need this
#     user: admin
#     password: \${OCIS_ADMIN_PASSWORD} # or an app token, or \`passwordFile: PATH\``;
