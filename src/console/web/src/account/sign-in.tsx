import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "../api/client";
import { mayLeave, navigate, paths } from "../router";
import { adoptSession, setUser, useUser } from "../session";
import { Dialog } from "../ui/dialog";
import { submitting, TextField } from "../ui/field";
import { useAction } from "../ui/hooks";
import { Brand, useTitle } from "../ui/page";
import { ErrorNotice } from "../ui/status";
import { perform } from "../ui/toast";
import { NAME_RULES, useNewPassword } from "./new-password";

function Entrance(props: { title: string; children: ComponentChildren }) {
  useTitle(props.title);
  return (
    <main class="entrance">
      <Brand />
      <div class="card stack">
        <h1>{props.title}</h1>
        {props.children}
      </div>
    </main>
  );
}

function EntranceForm(props: {
  action: string;
  onSubmit: () => Promise<void>;
  children: ComponentChildren;
}) {
  const { busy, error, run } = useAction();
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector("input")?.focus(), []);
  return (
    <form ref={form} class="stack" onSubmit={submitting(() => run(props.onSubmit))}>
      {props.children}
      <ErrorNotice message={error} />
      <button class="button primary" disabled={busy}>
        {props.action}
      </button>
    </form>
  );
}

function SignInForm({ knownName }: { knownName?: string }) {
  const [name, setName] = useState(knownName ?? "");
  const [password, setPassword] = useState("");
  const signIn = async () => adoptSession(await api.signIn(name.trim(), password));
  return (
    <EntranceForm action="Sign in" onSubmit={signIn}>
      <TextField
        label="User name"
        autocomplete="username"
        autocapitalize="none"
        required
        readOnly={knownName !== undefined}
        value={name}
        onChange={setName}
      />
      <TextField
        label="Password"
        type="password"
        autocomplete="current-password"
        autofocus={knownName !== undefined}
        required
        value={password}
        onChange={setPassword}
      />
    </EntranceForm>
  );
}

export function SignIn({ needsSetup }: { needsSetup: boolean }) {
  return (
    <Entrance title="Sign in">
      {needsSetup && (
        <p class="notice">
          <span>
            To set the administrator’s password, open the link that <code>lpcp-flow serve</code>{" "}
            printed when it started.
          </span>
        </p>
      )}
      <SignInForm />
      <p class="hint">Ask an administrator if you cannot sign in.</p>
    </Entrance>
  );
}

/** Lies over the screen, which keeps whatever was not saved. */
export function SignInAgain() {
  async function leave() {
    if (await mayLeave()) setUser(null);
  }
  return (
    <Dialog title="Your session has ended">
      <p class="muted">Give your password to carry on. Nothing on this page has been lost.</p>
      <SignInForm knownName={useUser().name} />
      <button class="button quiet" onClick={() => perform(leave)}>
        Use another account
      </button>
    </Dialog>
  );
}

export function SetUp({ code }: { code: string }) {
  const [name, setName] = useState("admin");
  const password = useNewPassword("Password");
  const setUp = async () => {
    const session = await api.setUp(code, name, password.take());
    navigate(paths.workflows, { replace: true });
    adoptSession(session);
  };
  return (
    <Entrance title="Set up the console">
      <p class="muted">
        Choose the name and password of an administrator, who can then add everyone else.
      </p>
      <EntranceForm action="Create administrator" onSubmit={setUp}>
        <TextField
          {...NAME_RULES}
          label="User name"
          autocomplete="username"
          value={name}
          onChange={setName}
        />
        {password.fields}
      </EntranceForm>
    </Entrance>
  );
}
