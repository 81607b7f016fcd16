# mcp-email-server 1.13.3, from PyPI. In a folder where mcptest is installed, with this file as mcptest.yaml:
#
#   python3 -m venv .venv && . .venv/bin/activate && pip install mcp-email-server==1.13.3
#   npx mcptest recreate
#   npx mcptest check --layer smoke,functional,edge,stress,faults
presets: [base, quirks]
mail: { imap: true, smtp: true }
faults: true
connectors:
  email:
    command: [mcp-email-server, stdio]
    env:
      # Without this it may read the accounts in your own config. The path is in the empty folder that it starts in.
      MCP_EMAIL_SERVER_CONFIG_PATH: settings/config.toml
      MCP_EMAIL_SERVER_ACCOUNT_NAME: test
      MCP_EMAIL_SERVER_EMAIL_ADDRESS: "{imap.user}"
      MCP_EMAIL_SERVER_USER_NAME: "{imap.user}"
      MCP_EMAIL_SERVER_PASSWORD: "{imap.password}"
      MCP_EMAIL_SERVER_IMAP_HOST: "{imap.host}"
      MCP_EMAIL_SERVER_IMAP_PORT: "{imap.tlsPort}"
      MCP_EMAIL_SERVER_SMTP_HOST: "{smtp.host}"
      MCP_EMAIL_SERVER_SMTP_PORT: "{smtp.tlsPort}"
      MCP_EMAIL_SERVER_ALLOWED_RECIPIENTS: "*"
      MCP_EMAIL_SERVER_ENABLE_ATTACHMENT_CONTENT: true
      SSL_CERT_FILE: "{imap.caFile}"
    documents: bytes
    knownFailures:
      mail.read/charset-narrower-than-bytes: Windows-1252 under the label ISO-8859-1 gives control characters
      mail.read/korean-label-on-cp949: CP949 under a narrower label gives U+FFFD
      mail.*/date-header-missing: A mail with no Date gets the time of reading
      mail.*/date-header-iso: A mail with an ISO date gets the time of reading
      mail.read/*-plain-alternative: The text of the HTML part is lost
      attachments.read/attachments-share-name/*-noon-photo: &twin Only the first attachment of a name can be fetched
      attachments.read/attachments-share-name/*-evening-photo: *twin
      mail.flag/no-such-item: &missing A write to a UID that does not exist reports success
      mail.move/no-such-item: *missing
      mail.delete/no-such-item: *missing
      mail.send/unicode: A long subject loses a space between two encoded words
      attachments.read/photos-mail/*-image: &image An image comes as a binary resource
      attachments.read/attachments-share-name/*-morning-photo: *image
      attachments.read/data-mail/csv-data: A text comes as a binary resource
      login/wrong-secret: With a wrong password, a read lists the mail as failed and gives no error
    ops:
      mail.list:
        tool: list_emails_metadata
        args: { account_name: test, mailbox: "{folder}", page_size: "{limit}" }
      mail.search:
        tool: list_emails_metadata
        args: { account_name: test, mailbox: "{folder}", text: "{query}", page_size: "{limit}" }
      mail.read: &read
        tool: get_emails_content
        args: { account_name: test, mailbox: "{folder}", email_ids: ["{item.imapUid}"] }
      attachments.list: *read
      attachments.read:
        tool: get_attachment_content
        args:
          {
            account_name: test,
            mailbox: "{folder}",
            email_id: "{item.imapUid}",
            attachment_name: "{attachment.name}",
          }
      mail.send:
        tool: send_email
        args:
          {
            account_name: test,
            recipients: ["{to}"],
            cc: ["{cc}"],
            bcc: ["{bcc}"],
            subject: "{subject}",
            body: "{body}",
            attachments: ["{attachment.path}"],
          }
      mail.flag:
        tool: set_email_flags
        args:
          {
            account_name: test,
            mailbox: "{folder}",
            email_ids: ["{item.imapUid}"],
            operation: add,
            flags: ['\Flagged'],
          }
      mail.move:
        tool: move_emails
        args:
          {
            account_name: test,
            source_mailbox: "{folder}",
            email_ids: ["{item.imapUid}"],
            destination_mailbox: "{destination}",
          }
      mail.delete:
        tool: delete_emails
        args: { account_name: test, mailbox: "{folder}", email_ids: ["{item.imapUid}"] }
