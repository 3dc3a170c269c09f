// Who is signed in.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { onSessionExpired, setCsrf } from "./api/transport";
import type { Role, Session, User } from "./api/types";
import { createStore } from "./ui/store";

export const session = createStore<Session | null>(null);
/** True while requests wait for the password to be given again. */
export const expired = createStore(false);

let waiting: (() => void)[] = [];

function untilSignedIn(): Promise<void> {
  expired.set(true);
  return new Promise((resolve) => waiting.push(resolve));
}

export function adoptSession(next: Session): void {
  // What one user asked for must not be sent as another.
  const resumed = next.user?.name === session.get()?.user?.name ? waiting : [];
  waiting = [];
  setCsrf(next.csrf);
  onSessionExpired(next.user && untilSignedIn);
  session.set(next);
  expired.set(false);
  for (const resume of resumed) resume();
}

export function setUser(user: User | null): void {
  const current = session.get();
  if (current) adoptSession({ ...current, user });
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
