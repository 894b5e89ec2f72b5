import type { ComponentProps, MouseEvent } from 'react';
import { navigate } from '../data/route.ts';

/** A real link, which moves within the page unless the browser is asked for a new tab. */
export function Link({ href, ...rest }: ComponentProps<'a'> & { readonly href: string }) {
  const onClick = (event: MouseEvent) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  };
  return <a href={href} onClick={onClick} {...rest} />;
}
