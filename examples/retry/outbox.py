"""The code under test: it sends a mail, and tries again after a temporary failure. It knows nothing of mcptest."""

import time
from email.message import EmailMessage
from smtplib import SMTP, SMTPResponseException

ATTEMPTS = 3


def send(host: str, port: int, user: str, password: str, *, to: str, subject: str) -> None:
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = user, to, subject
    for attempt in range(1, ATTEMPTS + 1):
        try:
            with SMTP(host, port, local_hostname="localhost", timeout=30) as smtp:
                smtp.login(user, password)
                smtp.send_message(mail)
            return
        except SMTPResponseException as error:
            if error.smtp_code >= 500 or attempt == ATTEMPTS:
                raise
        time.sleep(attempt / 10)
