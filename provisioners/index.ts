import type { Backend } from "./backend.js";
import { joplin } from "./joplin/backend.js";
import { mail } from "./mail/backend.js";
import { ocis } from "./ocis/backend.js";
import { radicale } from "./radicale/backend.js";
import { serverConfig } from "./server-config/backend.js";

/** In the order of the config's template and of reports. */
export const BACKENDS: readonly Backend[] = [radicale, ocis, joplin, mail, serverConfig];

export const backendNames = (): string[] => BACKENDS.map(({ name }) => name);

/** The key of its section in the config. */
export const keyOf = ({ name }: Backend): string =>
  name.replace(/-./g, (dash) => dash.slice(1).toUpperCase());
