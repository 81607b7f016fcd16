import { SPECIAL_FOLDERS } from "../../../core/manifest/maildir.js";
import { CERTIFICATE_FILE, KEY_FILE } from "../certificate.js";
import { SUBSCRIPTIONS_FILE } from "../imap/folder.js";
import type { Identity } from "./identity.js";

export interface Setup extends Identity {
  /** Such as "2.3.19". */
  readonly version: string;
  /** A folder with a short and plain path. It has links to all else, so that no path needs quoting. */
  readonly run: string;
  readonly port: number;
  readonly isUnpacked: boolean;
  /** What Dovecot hands on to its processes, as NAME=VALUE. */
  readonly variables: readonly string[];
}

/** No include, and every folder its own: the system's Dovecot is neither read nor touched. */
export function configOf(setup: Setup): string {
  const { version, run, port, user, group, isUnpacked } = setup;
  const is24 = version.startsWith("2.4");
  const specialUse = SPECIAL_FOLDERS.map((name) => `  mailbox ${name} {\n    special_use = \\${name}\n  }`);
  return `${is24 ? since24(setup) : before24(setup)}
protocols = imap
listen = 127.0.0.1
base_dir = ${run}/base
state_dir = ${run}/state
log_path = /dev/stderr
${isUnpacked ? `libexec_dir = ${run}/program/usr/lib/dovecot` : ""}
default_internal_user = ${user}
default_login_user = ${user}
default_internal_group = ${group}
first_valid_uid = 1
first_valid_gid = 0
ssl = yes
auth_mechanisms = plain login
auth_failure_delay = 0
mail_max_userip_connections = 1000
mail_fsync = never
mailbox_list_index = no
namespace inbox {
  inbox = yes
  separator = /
${specialUse.join("\n")}
}
service anvil {
  chroot =
  unix_listener anvil-auth-penalty {
    mode = 0
  }
}
service imap-login {
  chroot =
  ${is24 ? "restart_request_count = unlimited" : "service_count = 0"}
  inet_listener imap {
    port = ${port}
  }
  inet_listener imaps {
    port = ${port + 1}
  }
}
`;
}

/** A login's `mail` is a link to its account's folder. `userdb_folder_names` is set in the passwd file. */
function before24({ run, uid, gid, variables }: Setup): string {
  return `import_environment = ${variables.join(" ")}
ssl_cert = <${run}/tls/${CERTIFICATE_FILE}
ssl_key = <${run}/tls/${KEY_FILE}
disable_plaintext_auth = no
mail_location = maildir:~/mail:LAYOUT=fs:INBOX=~/mail/INBOX:INDEX=~/index:CONTROL=~/control:SUBSCRIPTIONS=${SUBSCRIPTIONS_FILE}%{userdb:folder_names}
passdb {
  driver = passwd-file
  args = ${run}/own/passwd
}
userdb {
  driver = passwd-file
  args = ${run}/own/passwd
  default_fields = uid=${uid} gid=${gid} home=${run}/own/logins/%u
}`;
}

function since24({ version, run, uid, gid, variables }: Setup): string {
  return `dovecot_config_version = ${version}
dovecot_storage_version = ${version}
import_environment {
${variables.map((variable) => `  ${variable.replace("=", " = ")}`).join("\n")}
}
ssl_server_cert_file = ${run}/tls/${CERTIFICATE_FILE}
ssl_server_key_file = ${run}/tls/${KEY_FILE}
auth_allow_cleartext = yes
mail_uid = ${uid}
mail_gid = ${gid}
mail_home = ${run}/own/logins/%{user}
mail_driver = maildir
mail_path = ~/mail
mail_inbox_path = ~/mail/INBOX
mail_index_path = ~/index
mail_control_path = ~/control
mailbox_subscriptions_filename = ${SUBSCRIPTIONS_FILE}
mailbox_list_layout = fs
mailbox_list_drop_noselect = no
passdb passwd-file {
  passwd_file_path = ${run}/own/passwd
}
userdb passwd-file {
  passwd_file_path = ${run}/own/passwd
}`;
}
