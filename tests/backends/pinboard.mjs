// A whole backend of two services, which pins the contacts' ids into a folder. Loaded before the command line,
// it adds itself to the list, as a line in provisioners/index.ts would.
import { readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { MarkedFolder } from "../../dist/core/engine/mark.js";
import { NOTHING_TO_DO } from "../../dist/core/engine/plan.js";
import { path, related } from "../../dist/core/support/config-values.js";
import { defineBackend } from "../../dist/provisioners/backend.js";
import { BACKENDS } from "../../dist/provisioners/index.js";
import { SupervisedServer } from "../../dist/sandbox/supervised-server.js";

const SERVER = `const [name, port] = process.argv.slice(1);
require("node:http").createServer((_, reply) => reply.end(name)).listen(port, "127.0.0.1");`;

async function service(site, name) {
  const slot = await site.slot(name);
  const server = new SupervisedServer({
    label: `the pinboard's ${name}`,
    ...slot,
    install: async () => [process.execPath, "-e", SERVER],
    prepare: (program) => ({ command: [...program, name, String(slot.port)] }),
  });
  return { address: `http://127.0.0.1:${slot.port}`, server };
}

function provisioner(board) {
  const step = (action, apply) => ({ changes: [{ action, item: "board" }], apply });
  const isOurs = async () => (await board.ownership()) === "ours";
  return {
    subject: `The pinboard ${board.path}`,
    inspect: () => board.ownership(),
    planAccount: async () => ((await isOurs()) ? NOTHING_TO_DO : step("create", () => board.mark())),
    planRemoval: async () =>
      (await isOurs()) ? step("delete", () => rm(board.path, { recursive: true })) : NOTHING_TO_DO,
    async planData(manifest) {
      const wanted = manifest.ofKind("contact").map(({ id }) => id);
      const live = (await readdir(board.path)).filter((name) => !name.startsWith("."));
      const changes = [
        ...live.filter((id) => !wanted.includes(id)).map((item) => ({ action: "delete", item })),
        ...wanted.filter((id) => !live.includes(id)).map((item) => ({ action: "create", item })),
      ];
      const apply = async () => {
        for (const { action, item } of changes)
          await (action === "delete" ? rm(join(board.path, item)) : writeFile(join(board.path, item), ""));
      };
      return { changes, apply };
    },
  };
}

BACKENDS.push(
  defineBackend({
    name: "pinboard",
    kinds: ["contact"],
    containers: [],
    schema: async () => ({
      keys: related({ root: path.optional() }, []),
      template: "# pinboard:\n#   root: pins",
    }),
    resolve: ({ root = "pins" }, resolver) => ({ root: resolver.path("root", root, "wiped") }),
    forWorker: ({ root }, own) => ({ root: own.folder("root", root) }),
    wire: async ({ root }, site) => ({
      label: "Pinboard",
      services: { api: await service(site, "api"), web: await service(site, "web") },
      sandbox: "pinboard",
      open: async () => provisioner(new MarkedFolder(root, "pinboard", site.user)),
      connection: ({ told, secret }) => ({ apiUrl: told.api, webUrl: told.web, token: secret }),
    }),
  }),
);
