// What the two ways of starting a run share: checking while the user types, and sending.
import { useEffect, useState, type SyntheticEvent } from 'react';
import { apiUrl, asApiError, post } from '../data/api.ts';
import { useAction } from '../data/hooks.ts';
import { navigate, runAddress } from '../data/route.ts';
import type { Finding, Submission, Verdict } from '../data/wire.ts';
import { Icon } from '../ui/icon.tsx';

const TYPING_MS = 350;

/** `submission` is undefined while there is nothing to check. It must be the same object until it changes. */
export function useSubmitting(submission: Submission | undefined) {
  const [checked, setChecked] = useState<{ readonly of: Submission; readonly verdict: Verdict }>();
  const { busy, error, perform } = useAction();
  useEffect(() => {
    if (!submission) return undefined;
    const stop = new AbortController();
    const check = async () => {
      const verdict = await post<Verdict>(apiUrl(['check']), submission, stop.signal).catch(
        (caught: unknown): Verdict => ({
          action: 'start',
          findings: [{ severity: 'error', message: asApiError(caught).message }],
        }),
      );
      if (!stop.signal.aborted) setChecked({ of: submission, verdict });
    };
    const timer = setTimeout(() => void check(), TYPING_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [submission]);

  const onSubmit = (event: SyntheticEvent) => {
    event.preventDefault();
    if (!submission) return;
    perform(async () => {
      const verdict = await post<Verdict>(apiUrl(['submit']), submission);
      if (verdict.uid) navigate(runAddress(verdict.uid));
      else if (verdict.saved)
        navigate(verdict.saved.every((kind) => kind === 'CronWorkflow') ? '/schedules' : '/templates');
      else setChecked({ of: submission, verdict });
    });
  };
  const verdict = submission && checked?.verdict;
  return { verdict, isCurrent: checked?.of === submission, busy, error, onSubmit };
}

export function Findings({
  findings,
  onChoose,
}: {
  readonly findings: readonly Finding[];
  readonly onChoose?: (finding: Finding) => void;
}) {
  if (findings.length === 0) return null;
  return (
    <ul className="findings" aria-label="Findings">
      {findings.map((finding, index) => (
        <li key={index} data-severity={finding.severity}>
          <Icon name={finding.severity === 'error' ? 'close' : 'warning'} />
          <p>
            {finding.message} <span className="quiet">{finding.hint}</span>
          </p>
          {finding.file && (
            <code className="quiet">
              {finding.file}:{finding.line}
            </code>
          )}
          {!finding.file && finding.line && onChoose && (
            <button type="button" className="text-link" onClick={() => onChoose(finding)}>
              Line {finding.line}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
