// Searches the windows of the host application, such as an LMS, that embeds this page.

/** The first truthy result of `read`, over this window, its parents, and then their openers. */
export function findInHostWindows<Value>(
  read: (frame: Window) => Value | undefined,
): Value | undefined {
  const frames = listAncestors(globalThis as unknown as Window);
  const openers = frames.flatMap((frame) => frame.opener ? listAncestors(frame.opener) : []);
  for (const frame of [...frames, ...openers]) {
    try {
      const value = read(frame);
      if (value) return value;
    } catch { /* The frame is cross-origin. */ }
  }
}

function listAncestors(frame: Window): Window[] {
  return frame.parent && frame.parent !== frame ? [frame, ...listAncestors(frame.parent)] : [frame];
}
