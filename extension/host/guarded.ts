const reported = new Set<string>();

export function report(error: unknown): void {
  if (reported.has(String(error))) return;
  reported.add(String(error));
  console.warn('Claw:', error);
}

/** For whatever the page calls: a fault of ours is logged once, and never reaches Open WebUI. */
export function guarded<Args extends unknown[], Result>(
  work: (...args: Args) => Result,
): (...args: Args) => Result | undefined {
  return (...args) => {
    try {
      return work(...args);
    } catch (error) {
      report(error);
      return undefined;
    }
  };
}
