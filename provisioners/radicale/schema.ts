import * as z from "zod";
import { command, path, related, tls, TLS_RULES, url } from "../../core/support/config-values.js";
import { HASH_KINDS } from "./settings.js";

export const keys = related(
  {
    url: url.optional().describe("Your server's root, with its path prefix if it has one"),
    htpasswd: path.optional().describe("The file that the server's htpasswd_filename names"),
    hash: z.enum(HASH_KINDS).optional().describe("By default the kind that the file already uses"),
    ...tls,
    command: command.optional().describe("The program for the sandbox"),
  },
  [["url", "needs", "htpasswd"], ["htpasswd", "needs", "url"], ["hash", "needs", "url"], ...TLS_RULES],
);

export type Keys = z.infer<typeof keys>;

export const template = `# radicale:
#   url: http://127.0.0.1:5232 # with its path prefix, if it has one
#   htpasswd: /etc/radicale/users # the file that its htpasswd_filename names`;
