import type { AttemptState, JobState, TaskState } from "../api/types";

export type State = JobState | TaskState | AttemptState;

export const STATE_NAMES: Record<State, string> = {
  PREPARE: "Queued",
  WAITING: "Waiting",
  READY: "Ready",
  RECEIVED: "Starting",
  RUNNING: "Running",
  SUCCEEDED: "Succeeded",
  FINISHED: "Finished",
  FAILED: "Failed",
  KILLED: "Killed",
  SKIPPED: "Skipped",
};

/** The class that sets --state and --state-soft to a state's colours. */
export const stateClass = (state: State) => `state-${state.toLowerCase()}`;

export function StateBadge({ state }: { state: State }) {
  return <span class={`badge with-dot ${stateClass(state)}`}>{STATE_NAMES[state]}</span>;
}
