/** The controls of a form, each with its label. */
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { Labels } from "../content";

interface Props {
  label: string;
  value: string;
  onChange(value: string): void;
}

interface TextProps extends Props {
  about?: string;
  fault?: string;
  placeholder?: string;
  kind?: "words" | "code" | "number";
  onBlur?(): void;
}

export function TextField({ label, value, onChange, about, fault, placeholder, kind = "words", onBlur }: TextProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>
        {label} {about && <small>{about}</small>}
      </label>
      <input
        id={id}
        type="text"
        class={kind}
        inputMode={kind === "number" ? "numeric" : "text"}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        aria-invalid={Boolean(fault)}
        aria-describedby={fault ? `${id}-fault` : undefined}
        value={value}
        placeholder={placeholder}
        onInput={(event) => onChange(event.currentTarget.value)}
        onBlur={onBlur}
      />
      {fault && (
        <small id={`${id}-fault`} class="fault">
          {fault}
        </small>
      )}
    </div>
  );
}

export function DigitsField(props: Omit<Props, "label">) {
  return <TextField label="Decimal places" kind="number" placeholder="usual" {...props} />;
}

/** A value that is not among the options, as from a link or a file, is added to them. */
export function SelectField({ label, value, onChange, options }: Props & { options: Labels }) {
  const id = useId();
  const all = Object.hasOwn(options, value) ? options : { ...options, [value]: value };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {Object.entries(all).map(([key, text]) => (
          <option key={key} value={key}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A few options side by side. */
export function Switch({ label, value, onChange, options }: Props & { options: Labels }) {
  const name = useId();
  return (
    <div class="switch" role="radiogroup" aria-label={label}>
      {Object.entries(options).map(([key, text]) => (
        <label key={key}>
          <input type="radio" name={name} checked={key === value} onChange={() => onChange(key)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

/** Its value is `on` when ticked, and otherwise blank. */
export function CheckField({ label, value, onChange, on = "yes" }: Props & { on?: string }) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={Boolean(value)}
        onChange={(event) => onChange(event.currentTarget.checked ? on : "")}
      />
      {label}
    </label>
  );
}

interface FileProps {
  label: string;
  multiple?: boolean;
  onChoose(files: File[]): void;
}

export function FileButton({ label, multiple, onChoose }: FileProps) {
  return (
    <label class="button">
      {label}
      <input
        type="file"
        class="unseen"
        multiple={multiple}
        onChange={({ currentTarget: input }) => {
          onChoose([...(input.files ?? [])]);
          input.value = ""; // so that the same file can be chosen again
        }}
      />
    </label>
  );
}

export function Group({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section class="group">
      <h2>{title}</h2>
      {children}
    </section>
  );
}
