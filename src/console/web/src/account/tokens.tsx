import { useState } from "preact/hooks";
import { api } from "../api/client";
import type { Token } from "../api/types";
import { Dialog } from "../ui/dialog";
import { Field, TextField } from "../ui/field";
import { FormDialog } from "../ui/form-dialog";
import { formatTime } from "../ui/format";
import { useLoad } from "../ui/hooks";
import { Section } from "../ui/page";
import { Listing } from "../ui/listing";
import { Empty } from "../ui/status";
import { perform } from "../ui/toast";

function NewToken({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [days, setDays] = useState("90");
  const [secret, setSecret] = useState<string | null>(null);
  if (secret) {
    const done = (
      <button class="button primary" onClick={onClose}>
        Done
      </button>
    );
    return (
      <Dialog title="Your new token" onClose={onClose} footer={done}>
        <Field
          label="Token"
          hint="Copy it now: it is not shown again. Whoever has it can act as you."
        >
          {(control) => (
            <input
              {...control}
              readOnly
              value={secret}
              onFocus={(event) => event.currentTarget.select()}
            />
          )}
        </Field>
      </Dialog>
    );
  }
  const create = async () => setSecret((await api.createToken(name, Number(days))).token);
  return (
    <FormDialog title="New token" action="Create token" onSubmit={create} onClose={onClose}>
      <TextField
        label="Name"
        hint="To remind you of what uses it."
        required
        value={name}
        onChange={setName}
      />
      <TextField
        label="Days until it expires"
        type="number"
        min={1}
        max={366}
        required
        value={days}
        onChange={setDays}
      />
    </FormDialog>
  );
}

export function Tokens() {
  const tokens = useLoad(api.tokens, []);
  const [creating, setCreating] = useState(false);

  function revoke({ id, name }: Token) {
    perform(() => api.deleteToken(id).then(tokens.reload), {
      title: `Revoke “${name}”?`,
      message: "Scripts that use this token will be refused.",
      action: "Revoke",
      danger: true,
    });
  }

  function closeDialog() {
    setCreating(false);
    tokens.reload();
  }

  return (
    <Section
      title="Tokens"
      subtitle="A token lets a script use the console’s API as you."
      actions={
        <button class="button" onClick={() => setCreating(true)}>
          New token
        </button>
      }
    >
      <Listing
        loaded={tokens}
        rows={(all) => all}
        label="Tokens"
        columns={["Name", "Created", "Expires", "Actions"]}
        empty={<Empty icon="user" title="No tokens" />}
      >
        {(token) => (
          <tr key={token.id}>
            <td>{token.name}</td>
            <td class="time">{formatTime(token.created_at)}</td>
            <td class="time">{formatTime(token.expires_at)}</td>
            <td class="actions">
              <button class="button small danger" onClick={() => revoke(token)}>
                Revoke
              </button>
            </td>
          </tr>
        )}
      </Listing>
      {creating && <NewToken onClose={closeDialog} />}
    </Section>
  );
}
