# @modelcontextprotocol/server-filesystem, on a scratch copy of the seeded files.
connectors:
  filesystem:
    command: [mcp-server-filesystem, "{files.dir}"]
    documents: bytes
    ops:
      files.list: { tool: list_directory, args: { path: "{files.dir}/{path}" } }
      files.search: { tool: search_files, args: { path: "{files.dir}", pattern: "**/*{query}*" } }
      files.read:
        - tool: read_text_file
          args: { path: "{files.dir}/{path}" }
          mediaTypes: [text/*, application/json, application/xml]
        - { tool: read_media_file, args: { path: "{files.dir}/{path}" } }
      files.create: { tool: write_file, args: { path: "{files.dir}/{path}", content: "{content}" } }
      files.update: { tool: write_file, args: { path: "{files.dir}/{path}", content: "{content}" } }
