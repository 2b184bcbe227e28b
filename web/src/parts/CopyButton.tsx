import { useEffect, useState } from "preact/hooks";

interface Props {
  text(): string;
  what: string;
  /** Whether the button's face says what it copies. */
  isNamed?: boolean;
}

export function CopyButton({ text, what, isNamed }: Props) {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), 2000);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text());
      setOutcome("Copied");
    } catch {
      prompt("This browser keeps the clipboard from the page. Copy it from here:", text());
    }
  }

  return (
    <button type="button" class="copy" aria-label={outcome || `Copy ${what}`} aria-live="polite" onClick={copy}>
      {outcome || (isNamed ? `Copy ${what}` : "Copy")}
    </button>
  );
}
