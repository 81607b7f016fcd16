# caldav-mcp 0.10.0. It passes the smoke layer, and the functional and edge layers find its faults.
faults: true
connectors:
  caldav:
    command: [caldav-mcp]
    env:
      CALDAV_BASE_URL: "{radicale.url}"
      CALDAV_USERNAME: "{user}"
      CALDAV_PASSWORD: "{radicale.password}"
    ops:
      events.list:
        tool: list-events
        args: { calendarUrl: "{radicale.calendarPath}", start: "{start}", end: "{end}" }
      events.create:
        tool: create-event
        args: { calendarUrl: "{radicale.calendarPath}", summary: "{title}", start: "{start}", end: "{end}" }
      events.update:
        tool: update-event
        args: { calendarUrl: "{radicale.calendarPath}", uid: "{item.uid}", location: "{location}" }
      events.delete:
        tool: delete-event
        args: { calendarUrl: "{radicale.calendarPath}", uid: "{item.uid}" }
