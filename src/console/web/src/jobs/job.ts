import type { Attempt, JobSummary } from "../api/types";

export const titleOf = (job: JobSummary) => job.name || `Job ${job.id}`;

export const ownerOf = (job: JobSummary) => job.owner || "The shell";

export const hasEnded = ({ state }: JobSummary) => state !== "PREPARE" && state !== "RUNNING";

/** How an attempt ended is of more use than that it has been cleaned up. */
export const stateOf = (attempt: Attempt) => attempt.outcome ?? attempt.state;
