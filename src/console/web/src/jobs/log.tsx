import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { usePolling } from "../ui/hooks";
import { IconButton } from "../ui/icon";
import { Section } from "../ui/page";
import { Await } from "../ui/status";
import { perform } from "../ui/toast";
import { downloadLog, followLog } from "./log-reader";

const POLL_MS = 700;
const NEAR_END_PX = 24;

/** Keeps to the end as text arrives, unless the reader has scrolled up. */
function Following({ text }: { text: string }) {
  const box = useRef<HTMLPreElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (atEnd.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <pre
      ref={box}
      class="log"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        atEnd.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {text}
    </pre>
  );
}

export function Log({ job, attempt, live }: { job: number; attempt: number; live: boolean }) {
  const read = useMemo(() => followLog(job, attempt), [job, attempt]);
  const log = usePolling(read, [read], () => (live ? POLL_MS : null));
  // The last lines arrive as the attempt ends.
  useEffect(() => (live ? log.reload : undefined), [live]);
  return (
    <Section
      title="Log"
      subtitle={log.data?.isCut && "This is its end. Download it for the rest."}
      actions={
        log.data?.text && (
          <IconButton
            icon="download"
            label="Download the log"
            onClick={() => perform(() => downloadLog(job, attempt))}
          />
        )
      }
    >
      <Await loaded={log}>
        {({ text }) =>
          text ? (
            <Following text={text} />
          ) : (
            <p class="muted">{live ? "Nothing yet." : "The task wrote nothing."}</p>
          )
        }
      </Await>
    </Section>
  );
}
