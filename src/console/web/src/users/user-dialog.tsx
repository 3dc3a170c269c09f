import { useState } from "preact/hooks";
import { NAME_RULES, PASSWORD_RULES } from "../account/new-password";
import { api } from "../api/client";
import type { Role, User } from "../api/types";
import { ROLE_NAMES, ROLES, setUser, useUser } from "../session";
import { CheckField, SelectField, TextField } from "../ui/field";
import { FormDialog } from "../ui/form-dialog";

const RIGHTS: Record<Role, string> = {
  user: "Runs templates and approved components, and no program of their own.",
  developer: "Uploads components, which is the right to run any code as a site’s account.",
  admin: "Has a developer’s rights, approves components, and manages accounts and all jobs.",
};

/** Changes `user`, or adds one if it is null. */
export function UserDialog({ user, onClose }: { user: User | null; onClose: () => void }) {
  const isMe = useUser().name === user?.name;
  const [name, setName] = useState("");
  const [role, setRole] = useState(user?.role ?? "user");
  const [fullName, setFullName] = useState(user?.full_name ?? "");
  const [email, setEmail] = useState(user?.email ?? "");
  const [password, setPassword] = useState("");
  const [disabled, setDisabled] = useState(user?.disabled ?? false);

  async function save() {
    const details = { role, full_name: fullName, email, password: password || undefined };
    const saved = await (user
      ? api.changeUser(user.name, { ...details, disabled })
      : api.createUser(name, details));
    if (isMe) setUser(saved);
    onClose();
  }

  return (
    <FormDialog
      title={user ? `Edit ${user.name}` : "Add a user"}
      action={user ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      {!user && (
        <TextField
          {...NAME_RULES}
          label="User name"
          autocomplete="off"
          value={name}
          onChange={setName}
        />
      )}
      <div class="fields">
        <TextField label="Full name" value={fullName} onChange={setFullName} />
        <TextField label="Email" type="email" value={email} onChange={setEmail} />
      </div>
      <SelectField
        label="Role"
        hint={RIGHTS[role]}
        options={ROLES.map((one) => [one, ROLE_NAMES[one]])}
        value={role}
        onChange={setRole}
      />
      <TextField
        {...PASSWORD_RULES}
        {...(user && { hint: "Leave it empty to keep the present one." })}
        label={user ? "New password" : "Password"}
        required={!user}
        value={password}
        onChange={setPassword}
      />
      {user && !isMe && (
        <CheckField
          label="Disabled"
          hint="The account cannot sign in, and keeps all that it has."
          value={disabled}
          onChange={setDisabled}
        />
      )}
    </FormDialog>
  );
}
