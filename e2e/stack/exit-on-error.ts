/** Our errors name their cause and remedy, which a stack trace would only bury. */
export function exitOnError(): void {
  process.on('uncaughtException', (error) => {
    console.error(error.message);
    process.exit(1);
  });
}
