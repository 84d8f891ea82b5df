// Errors of calls that were cancelled while the worker was healthy.

/** This call was executing, and was interrupted by the user or by the timeout. */
export class InterruptedError extends Error {}

/** The worker was terminated to stop another call. This call can be sent again. */
export class RestartError extends Error {}
