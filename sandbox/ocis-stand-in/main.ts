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
  const standIn = await startStandIn({ folder, port: Number(port), adminPassword });
  for (const signal of ["SIGTERM", "SIGINT"]) process.once(signal, () => void standIn.close().catch(fail));
  console.log(`mcptest's oCIS stand-in listens on ${standIn.url}`);
}

function fail(error: unknown): void {
  console.error(error instanceof McptestError ? `${error.message} ${error.hint}` : messageOf(error));
  process.exitCode = 1;
}

await main().catch(fail);
