import { useState } from 'react';
import { IconButton, type IconName } from './icon.tsx';

interface Props {
  readonly icon?: IconName;
  readonly label: string;
  readonly text: () => string;
}

export function CopyButton({ icon = 'copy', label, text }: Props) {
  const [isCopied, setCopied] = useState(false);
  // Browsers give no clipboard to plain HTTP from another machine.
  if (!isSecureContext) return null;
  const copy = async () => {
    await navigator.clipboard.writeText(text());
    setCopied(true);
    setTimeout(() => setCopied(false), 1200);
  };
  return (
    <IconButton icon={isCopied ? 'check' : icon} label={isCopied ? 'Copied' : label} onClick={() => void copy()} />
  );
}
