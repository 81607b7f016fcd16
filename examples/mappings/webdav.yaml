# mcp-webdav 0.1.0, from PyPI, on the account's drive. It needs Python 3.12 or later. In a folder where mcptest
# is installed, with this file as mcptest.yaml:
#
#   python3 -m venv .venv && . .venv/bin/activate && pip install mcp-webdav==0.1.0
#   npx mcptest recreate
#   npx mcptest check --layer smoke,functional,edge,stress,faults
faults: true
connectors:
  webdav:
    command: [mcp-webdav]
    env:
      WEBDAV_URL: "{ocis.webdavUrl}"
      WEBDAV_USERNAME: "{user}"
      WEBDAV_PASSWORD: "{ocis.password}"
      # Its framework would otherwise ask PyPI for a newer version when it starts.
      FASTMCP_CHECK_FOR_UPDATES: "off"
    # "No such path", "seems to be binary" and "write failed" come as ordinary text.
    errorText: ^(路径不存在|疑似二进制文件|写入失败)
    ops:
      files.list: { tool: list, args: { path: "{path}" } }
      # It reads only text, so other files are unchecked.
      files.read:
        {
          tool: read,
          args: { path: "{path}" },
          mediaTypes: [text/*, application/json, application/xml, image/svg+xml],
        }
      files.create: { tool: write, args: { path: "{path}", content: "{content}" } }
      files.update: { tool: write, args: { path: "{path}", content: "{content}" } }
      files.delete: { tool: delete, args: { path: "{path}" } }
    knownFailures:
      files.*/name-with-hash: It does not percent-encode a path, and its HTTP client rejects "#".
      files.*/name-with-question-mark: It does not percent-encode a path, and its HTTP client rejects "?".
      files.read/name-with-percent: It sends "%" as it is, which makes the URL invalid.
      files.read/name-with-percent-20: It sends "%20" as it is, and so asks for the file with a space.
      files.create/awkward-name: It reports "a%20b.txt" as written, and writes "a b.txt".
      files.list/parent-path: It follows ".." out of WEBDAV_URL.
      files.read/text-utf16: It decodes only UTF-8, and takes UTF-16 with a byte order mark for binary.
      files.read/text-utf16-big-endian: It decodes only UTF-8.
      files.read/csv-utf16-tabs: It decodes only UTF-8.
      fault/files.list/retry-after: &soon After a 429 it tries again in one second, whatever Retry-After says.
      fault/files.delete/retry-after: *soon
