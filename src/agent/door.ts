import { rmSync } from 'node:fs';
import type { Socket } from 'node:net';
import { DOOR } from '../runtimes/kubernetes/layout.ts';
import { readFrames, type Order } from '../runtimes/kubernetes/protocol.ts';
import { readPipe, writePipe } from './pipes.ts';

export interface Visits {
  /** An engine has connected. */
  greet(engine: Socket): void;
  obey(order: Order, engine: Socket): void;
}

/** Takes the engine's connections, each through a pair of pipes that its relay has made. A new one ends the one before. */
export function openDoor(folder: string, visits: Visits): { readonly hasVisitor: () => boolean } {
  let hangUp = (): void => undefined;
  let visitor: Socket | undefined;
  const admit = async (name: string): Promise<void> => {
    hangUp();
    const paths = [`${folder}/${name}.in`, `${folder}/${name}.out`] as const;
    const [orders, engine] = [readPipe(paths[0]), writePipe(paths[1])];
    const end = (hangUp = () => {
      orders.destroy();
      engine.destroy();
      for (const path of paths) rmSync(path, { force: true });
    });
    visits.greet((visitor = engine));
    try {
      for await (const { message } of readFrames<Order>(orders)) visits.obey(message, engine);
    } catch (error) {
      if (!orders.destroyed) throw error;
    } finally {
      end();
    }
  };

  // With a writer of our own, the pipe doesn't end after each caller.
  writePipe(`${folder}/${DOOR}`);
  readPipe(`${folder}/${DOOR}`)
    .setEncoding('utf8')
    .on('data', (names: string) => {
      for (const name of names.trim().split('\n')) void admit(name);
    });
  return { hasVisitor: () => visitor?.destroyed === false };
}
