# mcp-email-server 1.13.3, from PyPI. In a folder where mcptest is installed, with this file as mcptest.yaml:
#
#   python3 -m venv .venv && . .venv/bin/activate && pip install mcp-email-server==1.13.3
#   npx mcptest recreate
#   npx mcptest check --layer smoke,functional,edge,stress
presets: [base, quirks]
mail: { imap: true, smtp: true }
connectors:
  email:
    command: [mcp-email-server, stdio]
    env:
      # Without this it may read the accounts in your own config. The path is in the empty folder that it starts in.
      MCP_EMAIL_SERVER_CONFIG_PATH: config.toml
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
