import type { Command, CommandGroup } from "../command.js";
import { bridge } from "./bridge.js";
import { changes } from "./changes.js";
import { check } from "./check.js";
import { destroy } from "./destroy.js";
import { env } from "./env.js";
import { exec } from "./exec.js";
import { fault } from "./fault.js";
import { generate } from "./generate.js";
import { init } from "./init.js";
import { list } from "./list.js";
import { map } from "./map.js";
import { recreate } from "./recreate.js";
import { requests } from "./requests.js";
import { reset } from "./reset.js";
import { sent } from "./sent.js";
import { setup } from "./setup.js";
import { status } from "./status.js";
import { stop } from "./stop.js";
import { verify } from "./verify.js";

export const COMMANDS: readonly (Command | CommandGroup)[] = [
  recreate,
  reset,
  verify,
  changes,
  sent,
  fault,
  requests,
  generate,
  list,
  env,
  exec,
  map,
  check,
  status,
  stop,
  destroy,
  init,
  setup,
  bridge,
];
