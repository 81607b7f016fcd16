// Data flows one way: seeds → generators → output/ → provisioners → servers. Imports of types count too.

/** What each folder may import besides itself. */
const MAY_IMPORT = {
  "core/support": [],
  "core/manifest": ["core/support"],
  "core/changes": ["core/support", "core/manifest"],
  "core/engine": ["core/support", "core/manifest"],
  "core/operations": ["core"],
  seeds: ["core"],
  generators: ["core", "seeds"],
  // With no project to hand it ffmpeg, `mcptest/generate` looks for the program itself.
  "generators/standalone": ["core", "seeds", "generators", "sandbox/programs"],
  sandbox: ["core"],
  faults: ["core", "sandbox"],
  provisioners: ["core", "sandbox"],
  checks: ["core", "provisioners", "generators", "project/config", "faults/fault.ts"],
  project: ["core", "provisioners", "sandbox", "faults", "generators", "checks"],
  scripts: ["core", "index.ts", "provisioners/index.ts", "checks", "generators/standalone"],
  integrations: ["index.ts", "core/support", "core/changes"],
};

/** Within checks/, each part may import only those before it. */
const CHECKS = [
  "verdict.ts",
  "text.ts",
  "mapping/",
  "stores/",
  "client/",
  "judges/",
  "layers/",
  "run/",
  "reports/",
  "map/",
];

const forbid = (name, from, to) => ({ name, severity: "error", from, to });

export default {
  forbidden: [
    ...Object.entries(MAY_IMPORT).map(([folder, allowed]) =>
      forbid(
        `${folder} may import only: ${allowed.join(", ") || "itself"}`,
        { path: `^${folder}/`, ...(folder === "generators" && { pathNot: "^generators/standalone/" }) },
        { dependencyTypes: ["local"], pathNot: `^(${[folder, ...allowed].join("|")})` },
      ),
    ),
    ...CHECKS.map((part, index) =>
      forbid(
        `checks/${part} may import only the parts before it`,
        { path: `^checks/${part}` },
        { path: "^checks/", pathNot: `^checks/(${CHECKS.slice(0, index + 1).join("|")})` },
      ),
    ),
    // Content is a recursive type: a mail or an archive holds any other content.
    forbid("no circles", {}, { circular: true, viaOnly: { pathNot: "^seeds/content/index\\.ts$" } }),
    forbid(
      "seeds do no I/O",
      { path: "^seeds/" },
      { dependencyTypes: ["core"], pathNot: "^(crypto|url|util(/types)?)$" },
    ),
    forbid(
      "a provisioner does not know whether its server is a sandbox",
      { path: "^provisioners/[^/]+/", pathNot: "/(backend\\.ts|sandbox\\.ts|real-server\\.ts|program/)" },
      { path: "^sandbox/" },
    ),
    forbid(
      "a backend does not import another",
      { path: "^provisioners/([^/]+)/", pathNot: "^provisioners/server-config/" },
      { path: "^provisioners/[^/]+/", pathNot: "^provisioners/$1/" },
    ),
    forbid(
      "checks/ loads generators/ with import(), so that a check which plants nothing does not pay for them",
      { path: "^checks/" },
      { path: "^generators/", dependencyTypesNot: ["dynamic-import"] },
    ),
    forbid(
      "load a backend's store with import(), so that a reset does not pay for it",
      {},
      { path: "^provisioners/[^/]+/store\\.ts$", dependencyTypesNot: ["dynamic-import"] },
    ),
    forbid(
      "load checks/, generators/ and project/items/ with import(), so that a reset does not pay for them",
      { path: "^(project|scripts)/", pathNot: "^project/items/" },
      {
        path: "^(checks|generators|project/items)/",
        dependencyTypesNot: ["dynamic-import", "type-only", "type-import"],
      },
    ),
  ],
  // dist/vendor/ holds the build's copies of packages.
  options: { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" }, exclude: "^dist/vendor/" },
};
