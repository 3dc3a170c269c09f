import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { User } from "../api/types";
import { ROLE_NAMES, useUser } from "../session";
import { formatTime, UNKNOWN } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Icon, IconButton } from "../ui/icon";
import { Listing } from "../ui/listing";
import { Page } from "../ui/page";
import { perform } from "../ui/toast";
import { UserDialog } from "./user-dialog";

const COLUMNS = ["User name", "Full name", "Email", "Role", "Created", "Actions"];

export function UsersPage() {
  const me = useUser();
  const users = useLoad(api.users, []);
  const [editing, setEditing] = useState<User | "new" | null>(null);

  function remove({ name }: User) {
    perform(() => api.deleteUser(name).then(users.reload), {
      title: `Delete the account “${name}”?`,
      message:
        "Its files and private workflows are deleted, and its name is never given again. To only stop it signing in, disable it instead.",
      action: "Delete",
      danger: true,
    });
  }

  function closeDialog() {
    setEditing(null);
    users.reload();
  }

  return (
    <Page
      title="Users"
      subtitle="Who can sign in, and what they may do."
      actions={
        <button class="button primary" onClick={() => setEditing("new")}>
          <Icon name="plus" />
          Add user
        </button>
      }
    >
      <Listing loaded={users} rows={(all) => all} label="Users" columns={COLUMNS} empty={null}>
        {(user) => (
          <tr key={user.name}>
            <td>
              <strong>{user.name}</strong> {user.name === me.name && <span class="badge">You</span>}{" "}
              {user.disabled && <span class="badge state-failed">Disabled</span>}
            </td>
            <td class="wraps">{user.full_name || UNKNOWN}</td>
            <td class="wraps">{user.email || UNKNOWN}</td>
            <td>{ROLE_NAMES[user.role]}</td>
            <td class="time">{formatTime(user.created_at)}</td>
            <td class="actions">
              <div class="row">
                <button class="button small" onClick={() => setEditing(user)}>
                  Edit
                </button>
                <IconButton
                  icon="trash"
                  label={`Delete ${user.name}`}
                  disabled={user.name === me.name}
                  onClick={() => remove(user)}
                />
              </div>
            </td>
          </tr>
        )}
      </Listing>
      {editing && <UserDialog user={editing === "new" ? null : editing} onClose={closeDialog} />}
    </Page>
  );
}
