import { McptestError, messageOf } from "../../core/support/errors.js";
import { startStandIn } from "./server.js";

async function main(): Promise<void> {
  const [folder, port = "", ...surplus] = process.argv.slice(2);
  const adminPassword = process.env.IDM_ADMIN_PASSWORD;
  if (!folder || !/^\d+$/.test(port) || Number(port) > 65535 || surplus.length > 0 || !adminPassword) {
    throw new McptestError(
      "usage",
      "The oCIS stand-in needs a folder, a port and the admin's password.",
      "Usage: IDM_ADMIN_PASSWORD=… node main.js FOLDER PORT",
    );
  }
  const { env } = process;
  const hasSignIn = !/\bidp\b/.test(env.OCIS_EXCLUDE_RUN_SERVICES ?? env.OC_EXCLUDE_RUN_SERVICES ?? "");
  const settings = {
    basicAuth: env.PROXY_ENABLE_BASIC_AUTH !== "false",
    tokenSeconds: hasSignIn ? Number(env.IDP_ACCESS_TOKEN_EXPIRATION) || 300 : undefined,
    softDeletion: /[1-9]/.test(env.GRAPH_USER_SOFT_DELETE_RETENTION_TIME ?? ""),
  };
  const standIn = await startStandIn({ folder, port: Number(port), adminPassword, ...settings });
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => void standIn.close().catch(fail));
  console.log(`mcptest's oCIS stand-in listens on ${standIn.url}`);
}

function fail(error: unknown): void {
  console.error(error instanceof McptestError ? `${error.message} ${error.hint}` : messageOf(error));
  process.exitCode = 1;
}

await main().catch(fail);
