// One SCORM 1.2 session. Any API call may fail or throw, which must not break the page.
import { findInHostWindows } from "../core/host-windows.ts";

type Method = `LMS${"Initialize" | "GetValue" | "SetValue" | "Commit" | "Finish" | "GetLastError"}`;
export type ScormApi = Record<Method, (...args: string[]) => unknown> & {
  /** The start time of the open session. Stored on the API object, which survives a page reload. */
  lecturepagesSince?: number;
};
/** The window that holds the API. */
export interface PlayerWindow {
  API: ScormApi;
  navigator: Pick<Navigator, "onLine" | "sendBeacon">;
  /** Moodle sets it while the tab is hidden or closing, when it posts only by beacon. */
  mod_scorm_useBeaconAPI?: boolean;
}
export type CmiValues = Record<string, string>;

export class Lms {
  private constructor(private player: PlayerWindow) {}

  /** Undefined if there is no LMS, or it does not initialize. */
  static open(player = findPlayer()): Lms | undefined {
    if (!player) return undefined;
    const lms = new Lms(player), api = player.API;
    if (!api.lecturepagesSince && lms.call("LMSInitialize", "") !== "true") return undefined;
    Reflect.set(api, "lecturepagesSince", api.lecturepagesSince ?? Date.now());
    return lms;
  }

  /** Undefined on a failure, to distinguish it from an empty value. */
  get(name: string): string | undefined {
    const value = this.call("LMSGetValue", name);
    return value || !Number(this.call("LMSGetLastError")) ? value : undefined;
  }

  /** Returns whether the player accepted `value`. */
  set(name: string, value: string): boolean {
    return this.call("LMSSetValue", name, value) === "true";
  }

  /** Returns false if `values` are known not to be stored. It blocks until the server answers. */
  commit(values: CmiValues = {}): boolean {
    const isAccepted = Object.entries(values).map((pair) => this.set(...pair)).every(Boolean);
    // When its request fails, Moodle's request.js tries sendBeacon and answers "true" regardless.
    const { navigator } = this.player, { sendBeacon } = navigator;
    let hasFallenBack = false;
    navigator.sendBeacon = (...args) => {
      hasFallenBack ||= !this.player.mod_scorm_useBeaconAPI;
      return sendBeacon.apply(navigator, args);
    };
    const isCommitted = this.call("LMSCommit", "") === "true";
    navigator.sendBeacon = sendBeacon;
    return isAccepted && isCommitted && !hasFallenBack && navigator.onLine;
  }

  finish(): void {
    const api = this.player.API, maxDuration = 24 * 3600_000 - 1;
    const elapsed = Date.now() - (api.lecturepagesSince ?? Date.now());
    const duration = new Date(Math.min(Math.max(elapsed, 0), maxDuration));
    delete api.lecturepagesSince;
    this.set("cmi.core.session_time", duration.toISOString().slice(11, 19));
    this.call("LMSFinish", "");
  }

  private call(method: Method, ...args: string[]): string | undefined {
    try {
      return String(this.player.API[method](...args) ?? "");
    } catch {
      return undefined;
    }
  }
}

function findPlayer(): PlayerWindow | undefined {
  return findInHostWindows((frame) => Reflect.get(frame, "API") && frame);
}
