# yaml-language-server: $schema=./mcptest.schema.json
#
# Paths are relative to this file, and may begin with ~. Any value may hold ${VARIABLE}.
# A backend that is left out runs in the sandbox. To turn one off, write for example `ocis: false`.

# The test user's name in every backend.
user: mcptest
# presets: [base, quirks] # also: large; left out, the last --preset holds

# include: my-data # a folder with your own files/, mail/, calendar/, contacts/ and notes/
# seeds: my-seeds.ts # a module with your own typed seeds
# exclude: [oversize-file] # items to switch off; `mcptest list` shows the ids
# scale: 1 # multiplies the counts of the large preset

# output: output # fixtures and the manifest; safe to delete
# state: .mcptest # sandbox data, and what mcptest remembers
# credentials: .mcptest/credentials.json
# timeout: 20 # seconds that a server may take over one small request
# workers: 4 # accounts for parallel test workers; with 0 they take turns on this one

# radicale:
#   url: http://127.0.0.1:5232 # with its path prefix, if it has one
#   htpasswd: /etc/radicale/users # the file that its htpasswd_filename names

# ocis:
#   url: https://127.0.0.1:9200
#   caFile: /var/lib/ocis/proxy/server.crt # or `insecure: true`
#   admin: # only recreate and destroy need this
#     user: admin
#     password: ${OCIS_ADMIN_PASSWORD} # or an app token, or `passwordFile: PATH`

# joplin:
#   profile: profiles/mcptest # mcptest creates it
#   port: 41186
#   run: managed # or external: systemd or you start it
#   command: joplin # by default a pinned private copy

# mail:
#   root: maildir # mcptest creates it, and deletes whatever else appears in it

# serverConfig:
#   file: config.json # what your MCP servers read; by default output/config.json
#   aliasFile: common.py # a Python file with USER_ALIASES
#   shapes: # where your servers expect another form than the default
#     radicale_users: { password: "{password}" }

# connectors: # the MCP servers that `mcptest check` tests; see docs/check.md
#   calendar:
#     url: http://127.0.0.1:8000/mcp # or `command: [PROGRAM, ARGUMENT]`, with `env`
#     oauth: true # as the client `test`; or `bearer`, or `headers`
#     ops:
#       events.list: { tool: list_events, args: { from: "{start}", to: "{end}" } }
