# yaml-language-server: $schema=./mcptest.schema.json
#
# Paths are relative to this file, and may begin with ~. Any value may hold ${VARIABLE}.
# A backend that is left out runs in the sandbox. To turn one off, write for example `ocis: false`.

# The test user's name in every backend.
user: mcptest
# presets: [base, quirks] # also: large; [] for none; left out, the last --preset holds

# include: my-data # a folder with your own files/, mail/, calendar/, contacts/ and notes/
# seeds: my-seeds.ts # a module with your own typed seeds
# exclude: [oversize-file] # items to switch off; `mcptest list` shows the ids
# scale: 1 # multiplies the counts of the large preset

# output: output # fixtures and the manifest; safe to delete
# state: .mcptest # sandbox data, and what mcptest remembers
# credentials: .mcptest/credentials.json
# timeout: 20 # seconds that a server may take over one small request
# workers: 4 # accounts for parallel test workers; with 0 they take turns on this one
# people: [colleague] # other users, who can share with the test account and invite it
# faults: true # clients go through a proxy, which logs requests and fails them on demand

# BACKENDS

# connectors: # the MCP servers that `mcptest check` tests; see docs/check.md
#   calendar:
#     url: http://127.0.0.1:8000/mcp # or `command: [PROGRAM, ARGUMENT]`, with `env`
#     oauth: true # as the client `test`; or `bearer`, or `headers`
#     ops:
#       events.list: { tool: list_events, args: { from: "{start}", to: "{end}" } }
