type Emitter<Name, Listener> = Record<'on' | 'off', (name: Name, listener: Listener) => unknown>;

/** Listens until `signal` aborts. */
export function listen<const Name, Listener>(
  signal: AbortSignal,
  emitter: NoInfer<Emitter<Name, Listener>>,
  name: Name,
  listener: Listener,
): void {
  emitter.on(name, listener);
  signal.addEventListener('abort', () => emitter.off(name, listener));
}
