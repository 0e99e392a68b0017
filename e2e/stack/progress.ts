/** Says that slow work has begun, that it still goes on, and how long it took. */
export async function withProgress<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
  const start = performance.now();
  const elapsed = (): string => `${Math.round((performance.now() - start) / 1000)} s`;
  console.log(`${label} ...`);
  const reminder = setInterval(() => console.log(`${label} ... ${elapsed()}`), 15_000);
  try {
    const result = await work();
    console.log(`${label}: done in ${elapsed()}`);
    return result;
  } finally {
    clearInterval(reminder);
  }
}
