import { useState } from "preact/hooks";
import { api } from "../api/client";
import { ROLE_NAMES, setUser, useUser } from "../session";
import { submitting, TextField } from "../ui/field";
import { FormDialog } from "../ui/form-dialog";
import { useAction } from "../ui/hooks";
import { Page, Section } from "../ui/page";
import { ErrorNotice } from "../ui/status";
import { toast } from "../ui/toast";
import { useNewPassword } from "./new-password";
import { Tokens } from "./tokens";

function Details() {
  const user = useUser();
  const [fullName, setFullName] = useState(user.full_name ?? "");
  const [email, setEmail] = useState(user.email ?? "");
  const { busy, error, run } = useAction();
  async function save() {
    setUser(await api.changeDetails({ full_name: fullName, email }));
    toast("Your details are saved.");
  }
  return (
    <form class="card padded stack" onSubmit={submitting(() => run(save))}>
      <div class="fields">
        <TextField label="Full name" autocomplete="name" value={fullName} onChange={setFullName} />
        <TextField label="Email" type="email" value={email} onChange={setEmail} />
      </div>
      <ErrorNotice message={error} />
      <div>
        <button class="button primary" disabled={busy}>
          Save details
        </button>
      </div>
    </form>
  );
}

function PasswordDialog({ onChanged, onClose }: { onChanged: () => void; onClose: () => void }) {
  const [old, setOld] = useState("");
  const password = useNewPassword("New password");
  async function change() {
    await api.changePassword(old, password.take());
    onChanged();
    toast("Your password is changed.");
    onClose();
  }
  return (
    <FormDialog
      title="Change your password"
      action="Change password"
      onSubmit={change}
      onClose={onClose}
    >
      <TextField
        label="Current password"
        type="password"
        autocomplete="current-password"
        required
        value={old}
        onChange={setOld}
      />
      {password.fields}
      <p class="hint">This signs you out everywhere else, and revokes your tokens.</p>
    </FormDialog>
  );
}

export function AccountPage() {
  const user = useUser();
  const [changing, setChanging] = useState(false);
  // A new password revokes the tokens, so their list starts again.
  const [passwordChanges, setPasswordChanges] = useState(0);
  return (
    <Page
      title="Account"
      subtitle={`Signed in as ${user.name} · ${ROLE_NAMES[user.role]}`}
      layout="narrow"
      actions={
        <button class="button" onClick={() => setChanging(true)}>
          Change password…
        </button>
      }
    >
      <Section title="Details">
        <Details />
      </Section>
      <Tokens key={passwordChanges} />
      {changing && (
        <PasswordDialog
          onChanged={() => setPasswordChanges(passwordChanges + 1)}
          onClose={() => setChanging(false)}
        />
      )}
    </Page>
  );
}
