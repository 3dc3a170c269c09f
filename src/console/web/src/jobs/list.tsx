import { useState } from "preact/hooks";
import { api } from "../api/client";
import { paths } from "../router";
import { hasRole, useUser } from "../session";
import { CheckField } from "../ui/field";
import { formatElapsed, formatTime } from "../ui/format";
import { usePolling } from "../ui/hooks";
import { Listing } from "../ui/listing";
import { Page } from "../ui/page";
import { StateBadge } from "../ui/state-badge";
import { Empty } from "../ui/status";
import { hasEnded, ownerOf, titleOf } from "./job";

const PAGE_SIZE = 25;
const BUSY_POLL_MS = 1000;
const IDLE_POLL_MS = 4000;

export function JobsPage() {
  const isAdmin = hasRole(useUser(), "admin");
  const [filter, setFilter] = useState({ all: isAdmin, unfinished: false });
  // The `before` of each page on the way to this one.
  const [trail, setTrail] = useState<number[]>([]);
  const before = trail.at(-1);
  const page = usePolling(
    () => api.jobs({ ...filter, before, limit: PAGE_SIZE }),
    [filter, before],
    ({ jobs }) => (jobs.every(hasEnded) ? IDLE_POLL_MS : BUSY_POLL_MS),
  );
  const next = page.data?.next;

  function refilter(change: Partial<typeof filter>) {
    setFilter({ ...filter, ...change });
    setTrail([]);
  }

  const filters = (
    <div class="filters">
      <CheckField
        label="Unfinished only"
        value={filter.unfinished}
        onChange={(unfinished) => refilter({ unfinished })}
      />
      {isAdmin && (
        <CheckField label="Everyone’s" value={filter.all} onChange={(all) => refilter({ all })} />
      )}
    </div>
  );
  const pager = (trail.length > 0 || next != null) && (
    <nav class="pager" aria-label="Pages">
      <span class="muted grow">Page {trail.length + 1}</span>
      <button
        class="button small"
        disabled={trail.length === 0}
        onClick={() => setTrail(trail.slice(0, -1))}
      >
        Newer
      </button>
      <button
        class="button small"
        disabled={!next}
        onClick={() => next && setTrail([...trail, next])}
      >
        Older
      </button>
    </nav>
  );
  const empty = (
    <Empty icon="jobs" title={filter.unfinished ? "Nothing is running" : "No jobs here yet"}>
      Run a <a href={paths.workflows}>workflow</a>, and it appears here.
    </Empty>
  );
  const columns = [
    "Job",
    "Workflow",
    ...(filter.all ? ["Owner"] : []),
    "State",
    "Started",
    "Duration",
  ];

  return (
    <Page title="Jobs" subtitle="Each run of a workflow, newest first." actions={filters}>
      <Listing
        loaded={page}
        rows={({ jobs }) => jobs}
        label="Jobs"
        columns={columns}
        empty={empty}
        footer={pager}
      >
        {(job, { now }) => (
          <tr key={job.id}>
            <td class="job-number">{job.id}</td>
            <td class="wraps">
              <a class="name" href={paths.job(job.id)}>
                {titleOf(job)}
              </a>
              {job.parent !== null && <span class="hint"> part of job {job.parent}</span>}
              {job.rerun_of !== null && <span class="hint"> rerun of job {job.rerun_of}</span>}
            </td>
            {filter.all && <td>{ownerOf(job)}</td>}
            <td>
              <StateBadge state={job.state} />
            </td>
            <td class="time">{formatTime(job.started_at)}</td>
            <td class="number">{formatElapsed(job, now)}</td>
          </tr>
        )}
      </Listing>
    </Page>
  );
}
