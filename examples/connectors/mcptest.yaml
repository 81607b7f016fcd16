# Every backend runs in the sandbox. CONNECTORS_PORT is the port that the server listens on.
faults: true
connectors:
  calendar:
    url: http://127.0.0.1:${CONNECTORS_PORT}/calendar
    oauth: true
    ops:
      events.list: { tool: list_events, args: { start: "{start}", end: "{end}" }, cap: 300 }
      events.search:
        { tool: search_events, args: { query: "{query}", start: "{start}", end: "{end}" }, cap: 30 }
      events.read: { tool: read_event, args: { path: "{item.path}" } }
      events.create:
        tool: create_event
        args:
          calendar: "{calendar.path}"
          title: "{title}"
          description: "{description}"
          location: "{location}"
          start: "{start}"
          end: "{end}"
      events.update:
        tool: update_event
        args:
          path: "{item.path}"
          title: "{title}"
          description: "{description}"
          location: "{location}"
          start: "{start}"
          end: "{end}"
      events.delete: { tool: delete_event, args: { path: "{item.path}" } }
      tasks.list: { tool: list_tasks, cap: 300 }
      tasks.search: { tool: search_tasks, args: { query: "{query}" }, cap: 30 }
      tasks.read: { tool: read_task, args: { path: "{item.path}" } }
      tasks.create:
        tool: create_task
        args: { calendar: "{calendar.path}", title: "{title}", description: "{description}", due: "{due}" }
      tasks.update:
        tool: update_task
        args: { path: "{item.path}", title: "{title}", description: "{description}", due: "{due}" }
      tasks.delete: { tool: delete_task, args: { path: "{item.path}" } }
    knownFailures:
      events.list/windows-style-zone-name: &zone node-ical takes a zone that it does not know for UTC, whatever the VTIMEZONE says
      events.read/windows-style-zone-name: *zone
      events.list/prefixed-zone-name: *zone
      events.read/prefixed-zone-name: *zone
      events.list/quoted-zone-name: node-ical takes the offset from the zone's name, and so misses summer time

  contacts:
    url: http://127.0.0.1:${CONNECTORS_PORT}/contacts
    oauth: true
    ops:
      contacts.list: { tool: list_contacts }
      contacts.search: { tool: search_contacts, args: { query: "{query}" }, matches: text }
      contacts.read: { tool: read_contact, args: { path: "{item.path}" } }
      contacts.create:
        tool: create_contact
        args:
          addressbook: "{addressbook.path}"
          name: "{name}"
          givenName: "{givenName}"
          familyName: "{familyName}"
          emails: ["{email}"]
          phones: ["{phone}"]
          note: "{note}"
      contacts.update:
        tool: update_contact
        args:
          path: "{item.path}"
          name: "{name}"
          givenName: "{givenName}"
          familyName: "{familyName}"
          emails: ["{email}"]
          phones: ["{phone}"]
          note: "{note}"
      contacts.delete: { tool: delete_contact, args: { path: "{item.path}" } }
    knownFailures:
      contacts.list/group-card*: &group The kind and the members of a card are not read
      contacts.read/group-card*: *group
      contacts.list/birthday-in-1604: &year Apple's mark for a birthday with no year is not read
      contacts.search/birthday-in-1604: *year
      contacts.read/birthday-in-1604: *year

  files:
    url: http://127.0.0.1:${CONNECTORS_PORT}/files
    oauth: true
    ops:
      files.list: { tool: list_folder, args: { folder: "{path}" } }
      files.search: { tool: search_files, args: { query: "{query}" } }
      files.read: { tool: read_file, args: { path: "{path}" } }
      files.create: { tool: create_file, args: { path: "{path}", content: "{content}" } }
      files.update: { tool: update_file, args: { path: "{item.path}", content: "{content}" } }
      files.delete: { tool: delete_file, args: { path: "{item.path}" } }
    knownFailures:
      files.read/pdf-scan-with-text-stamp: A page with any text is not taken for a scan
      files.read/pdf-filled-form: &form The values of form fields are not read
      files.read/pdf-form-nested-fields: *form
      files.read/docx-text-box-no-fallback: mammoth reads a text box only from its fallback for older programs
      files.read/image-very-large-dimension: &size Images are not scaled down
      files.read/image-very-wide: *size

  notes:
    url: http://127.0.0.1:${CONNECTORS_PORT}/notes
    oauth: true
    attachmentsOf: notes
    ops:
      notes.list: { tool: list_notes, args: { notebook: "{notebook.id}" }, cap: 5000 }
      notes.search: { tool: search_notes, args: { query: "{query}" }, cap: 5000 }
      notes.read: { tool: read_note, args: { id: "{item.id}" } }
      notes.create:
        { tool: create_note, args: { notebook: "{notebook.id}", title: "{title}", body: "{body}" } }
      notes.update: { tool: update_note, args: { id: "{item.id}", title: "{title}", body: "{body}" } }
      notes.delete: { tool: delete_note, args: { id: "{item.id}" } }
      attachments.list: { tool: read_note, args: { id: "{item.id}" } }
      attachments.read: { tool: read_attachment, args: { id: "{attachment.id}" } }

  mail:
    url: http://127.0.0.1:${CONNECTORS_PORT}/mail
    oauth: true
    ops:
      mail.list:
        tool: list_messages
        args: { account: "{account}", folder: "{folder}", limit: "{limit}" }
        cap: 2000
      mail.search:
        { tool: search_messages, args: { query: "{query}", account: "{account}", folder: "{folder}" } }
      mail.read: { tool: read_message, args: { account: "{account}", folder: "{folder}", id: "{item.id}" } }
      attachments.list:
        { tool: read_message, args: { account: "{account}", folder: "{folder}", id: "{item.id}" } }
      attachments.read:
        tool: read_attachment
        args: { account: "{account}", folder: "{folder}", id: "{item.id}", number: "{attachment.number}" }
    knownFailures:
      mail.search/*-plain-alternative: &html The HTML is not read where there is a plain alternative
      mail.read/*-plain-alternative: *html
