import { useEffect, useRef } from 'react';

export interface Question {
  readonly title: string;
  readonly text: string;
  readonly verb: string;
  readonly onConfirm: () => void;
}

export function Confirm({ question, onClose }: { readonly question: Question; readonly onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={question.title} onClose={onClose}>
      <form method="dialog">
        <h2>{question.title}</h2>
        <p>{question.text}</p>
        <footer>
          <button className="button">Cancel</button>
          <button className="button danger" onClick={question.onConfirm}>
            {question.verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
