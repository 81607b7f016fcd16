#!/usr/bin/env node
import nodeModule = require("node:module");

// Node has it from version 22. It saves about a fifth of a reset's time.
(nodeModule as { enableCompileCache?: () => unknown }).enableCompileCache?.();
module.require("../bin/mcptest.cjs");
