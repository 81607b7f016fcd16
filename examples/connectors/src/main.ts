import { parseArgs } from "node:util";
import { listen } from "./app.js";
import { readConfig } from "./config.js";
import { messageOf } from "./refusal.js";

try {
  const { values } = parseArgs({
    options: {
      config: { type: "string", default: "output/config.json" },
      port: { type: "string", default: "8000" },
      origin: { type: "string" },
    },
  });
  await readConfig(values.config);
  console.log(await listen({ configFile: values.config, port: Number(values.port), origin: values.origin }));
} catch (error) {
  console.error(`${messageOf(error)}\nUsage: node dist/main.js [--config FILE] [--port N] [--origin URL]`);
  process.exit(1);
}
