import * as z from "zod";
import { command, numberFrom, path, related } from "../../core/support/config-values.js";

export const keys = related(
  {
    profile: path.optional().describe("The test profile's folder, which mcptest creates"),
    port: numberFrom(1, 65535, true).optional().describe("The port of its Data API"),
    run: z.enum(["managed", "external"]).optional().describe("external: systemd or you start it"),
    command: command.optional().describe("Your own Joplin, in place of the pinned copy"),
  },
  [],
);

export type Keys = z.infer<typeof keys>;

export const template = `# joplin:
#   profile: profiles/mcptest # mcptest creates it
#   port: 41186
#   run: managed # or external: systemd or you start it
#   command: joplin # by default a pinned private copy`;
