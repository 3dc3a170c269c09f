// Who is signed in.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { api, hasStatus } from "./api/client";
import { onRefusal, setCsrf } from "./api/transport";
import type { Role, Session, User } from "./api/types";
import { navigate, paths } from "./router";
import { createStore } from "./ui/store";

export const session = createStore<Session | null>(null);
/** True while requests wait for the password to be given again. */
export const expired = createStore(false);

let waiting: (() => void)[] = [];

/** Whether a request that was refused, with the CSRF value `sentWith`, can now be sent again. */
async function recover(sentWith: string): Promise<boolean> {
  const known = session.get();
  if (!known?.user) return false;
  // Another tab may have signed in since, which changes the cookie and the CSRF value.
  const actual = await api.session();
  if (actual.user?.name === known.user.name) {
    adoptSession(actual);
    return actual.csrf !== sentWith;
  }
  expired.set(true);
  return new Promise((resolve) => waiting.push(() => resolve(true)));
}

export function adoptSession(next: Session): void {
  // What one user asked for must not be sent as another.
  const resumed = next.user?.name === session.get()?.user?.name ? waiting : [];
  waiting = [];
  setCsrf(next.csrf);
  onRefusal(recover);
  session.set(next);
  expired.set(false);
  for (const resume of resumed) resume();
}

export function setUser(user: User | null): void {
  const current = session.get();
  if (current) adoptSession({ ...current, user });
}

export async function refreshSession(): Promise<Session> {
  const next = await api.session();
  adoptSession(next);
  return next;
}

export async function signOut(): Promise<void> {
  await api.signOut().catch((error: unknown) => {
    if (!hasStatus(error, 401)) throw error;
  });
  setUser(null);
  navigate(paths.workflows, { force: true });
}

export const SignedInUser = createContext<User | null>(null);

export function useUser(): User {
  const user = useContext(SignedInUser);
  if (!user) throw new Error("This screen needs a signed-in user.");
  return user;
}

export const ROLES: Role[] = ["user", "developer", "admin"];

export const ROLE_NAMES: Record<Role, string> = {
  user: "User",
  developer: "Developer",
  admin: "Administrator",
};

export function hasRole(user: User, least: Role): boolean {
  return ROLES.indexOf(user.role) >= ROLES.indexOf(least);
}
