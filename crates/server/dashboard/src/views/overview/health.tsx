import { h, type VNode } from "preact";
import { useEffect } from "preact/hooks";
import { request } from "../../api/client.js";
import { type Loading, useCall, useLoad } from "../../api/load.js";
import type { Hooks, Jobs } from "../../api/types.js";
import { count, DAY_MS, moment } from "../../format.js";
import { Sentence } from "../../parts/states.js";
import { useIsAdminOfAll, useSession } from "../../session.js";

const POLL_MS = 3000;
/** A hook's failure that is older than this has probably been fixed. */
const RECENT_MS = 7 * DAY_MS;

interface Finding {
  level: "well" | "idle" | "ill";
  text: string;
  details?: string[];
}

export function Health({ model }: { model: string | null }): VNode {
  const { revision } = useSession();
  const jobs = useCall("jobs");
  const maySeeHooks = useIsAdminOfAll();
  const hooks = useLoad(revision, async (signal) =>
    maySeeHooks ? request<Hooks>("v1/hooks", undefined, signal) : null,
  );
  useEffect(() => {
    if (!jobs.value?.pending_jobs) return;
    const timer = setTimeout(jobs.retry, POLL_MS);
    return () => clearTimeout(timer);
  }, [jobs.value]);
  const findings: Record<string, Finding> = {
    Jobs: once(jobs, ofJobs),
    Hooks: once(hooks, ofHooks),
    Model: model
      ? { level: "well", text: model.replace(/^.*\//, "") }
      : { level: "idle", text: "None, so recall works by keyword" },
  };
  return (
    <section class="card">
      <header>
        <h2>Health</h2>
      </header>
      <dl class="padded details health">
        {Object.entries(findings).map(([name, { level, text, details }]) => (
          <div key={name}>
            <dt class={`key ${level}`}>{name}</dt>
            <dd>
              {text}
              {details?.map((detail) => (
                <p key={detail} class="muted small">
                  <Sentence text={detail} />
                </p>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

function once<T>({ value, failure }: Loading<T>, judge: (value: T) => Finding): Finding {
  if (failure) return { level: "ill", text: "Unknown", details: [failure.message] };
  return value === undefined ? { level: "idle", text: "…" } : judge(value);
}

function ofJobs({ pending_jobs, failing_jobs }: Jobs): Finding {
  if (!pending_jobs) return { level: "well", text: "All done" };
  const text = `${count(pending_jobs, "job")} waiting`;
  const details = failing_jobs.map((some) => `${count(some.count, "job")} to ${some.kind} failed: ${some.cause}`);
  return details.length ? { level: "ill", text, details } : { level: "idle", text };
}

function ofHooks(hooks: Hooks | null): Finding {
  if (!hooks) return { level: "idle", text: "Shown to an admin of all spaces" };
  const faults = hooks.faults.filter(({ time }) => Date.now() - Date.parse(time) < RECENT_MS);
  const details = [
    ...(hooks.waiting ? [`${count(hooks.waiting, "capture")} not yet stored`] : []),
    ...(hooks.refused ? [`${count(hooks.refused, "capture")} refused by the store`] : []),
    ...faults.map(({ time, times, cause }) => `${moment(time)}${times > 1 ? `, ${times} times` : ""}: ${cause}`),
  ];
  if (faults.length || hooks.refused) {
    return { level: "ill", text: "Some have failed", details: [...details, "`heirloom doctor` says what to do."] };
  }
  if (hooks.paused) return { level: "idle", text: "Capture is paused", details: ["`heirloom resume` ends that."] };
  if (!hooks.last_run) return { level: "idle", text: "None has run on this machine lately", details };
  return { level: "well", text: `Last ran ${moment(hooks.last_run)}`, details };
}
