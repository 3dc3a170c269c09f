// What a screen shows in place of its content, or above it.
import type { ComponentChildren } from "preact";
import { capitalised } from "./format";
import type { Loaded } from "./hooks";
import { Icon, type IconName } from "./icon";

export function Loading() {
  return <p class="loading">Loading…</p>;
}

export function ErrorNotice(props: { message: string | null; onRetry?: () => void }) {
  if (!props.message) return null;
  return (
    <div class="notice error" role="alert">
      <Icon name="warning" />
      <span class="grow">{capitalised(props.message)}</span>
      {props.onRetry && (
        <button type="button" class="button small" onClick={props.onRetry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Warning({ children }: { children: ComponentChildren }) {
  return (
    <div class="notice warning">
      <Icon name="warning" />
      <span>{children}</span>
    </div>
  );
}

export function Empty(props: { icon: IconName; title: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <strong>{props.title}</strong>
      {props.children && <p>{props.children}</p>}
    </div>
  );
}

/** Shows that `loaded` is on its way, or has failed, and its data once there is some. */
export function Await<T>(props: { loaded: Loaded<T>; children: (data: T) => ComponentChildren }) {
  const { data, error, reload } = props.loaded;
  return (
    <>
      <ErrorNotice message={error} onRetry={reload} />
      {data === undefined ? !error && <Loading /> : props.children(data)}
    </>
  );
}
