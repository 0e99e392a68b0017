// Failures of a run that the Gateway tells apart by their words alone.

/** A runtime in a child process, killed along with the Gateway. The Gateway counts that as an ordinary failure. */
export const wasKilled = (error = ''): boolean => /exited with (code (143|137)|signal)/i.test(error);

/** A Gateway that begins to shut down fails the messages that it has accepted and not begun. */
export const wasTurnedAway = (error = ''): boolean => /Gateway is draining/i.test(error);

/** What claude-cli makes of an agent that chose to say nothing. */
export const wasSilent = (error = ''): boolean => /empty response/i.test(error);
