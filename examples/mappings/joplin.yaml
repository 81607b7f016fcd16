# joplin-mcp 0.10.0, from PyPI. In a folder where mcptest is installed, with this file as mcptest.yaml:
#
#   python3 -m venv .venv && . .venv/bin/activate && pip install joplin-mcp==0.10.0
#   npx mcptest recreate
#   npx mcptest check --layer smoke,functional,edge,stress,faults
faults: true
connectors:
  joplin:
    command: [joplin-mcp-server]
    env:
      # Without these it connects to localhost:41184, where the desktop app has your real notes.
      JOPLIN_HOST: "{joplin.host}"
      JOPLIN_PORT: "{joplin.port}"
      JOPLIN_TOKEN: "{joplin.token}"
      JOPLIN_VERIFY_SSL: false
      JOPLIN_TOOL_DELETE_NOTE: true
      # Its framework would otherwise ask PyPI for a newer version when it starts.
      FASTMCP_CHECK_FOR_UPDATES: "off"
    # It prints a note's times in UTC with no zone, whatever its TZ.
    timeZone: UTC
    attachmentsOf: notes
    knownFailures:
      fault/notes/hang: While one request to Joplin hangs, it answers no other call.
    ops:
      notes.list:
        { tool: find_notes_in_notebook, args: { notebook_name: "{notebook.path}", limit: "{limit}" } }
      notes.search: { tool: find_notes, args: { query: "{query}", limit: "{limit}" } }
      # Without force_full, a long note may come as its table of contents.
      notes.read: { tool: get_note, args: { note_id: "{item.id}", force_full: true } }
      notes.create:
        { tool: create_note, args: { notebook_name: "{notebook.path}", title: "{title}", body: "{body}" } }
      notes.update: { tool: update_note, args: { note_id: "{item.id}", body: "{body}" } }
      notes.delete: { tool: delete_note, args: { note_id: "{item.id}" } }
      attachments.list: { tool: get_note_resources, args: { note_id: "{item.id}" } }
