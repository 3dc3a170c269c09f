import { Dialog } from "./dialog";
import { createStore, useStore } from "./store";

export interface Question {
  title: string;
  message: string;
  /** The label of the button that agrees. */
  action: string;
  danger?: boolean;
}

const open = createStore<(Question & { resolve: (agreed: boolean) => void })[]>([]);

export function confirm(question: Question): Promise<boolean> {
  return new Promise((resolve) => open.set([...open.get(), { ...question, resolve }]));
}

/** Shows what `confirm` asks, one question at a time. */
export function Questions() {
  const [question, ...rest] = useStore(open);
  if (!question) return null;
  const answer = (agreed: boolean) => () => {
    open.set(rest);
    question.resolve(agreed);
  };
  const footer = (
    <>
      <button class="button" onClick={answer(false)}>
        Cancel
      </button>
      <button class={`button primary ${question.danger ? "danger" : ""}`} onClick={answer(true)}>
        {question.action}
      </button>
    </>
  );
  return (
    <Dialog title={question.title} onClose={answer(false)} footer={footer}>
      <p>{question.message}</p>
    </Dialog>
  );
}
