// The `API` object of a SCORM player page: scorm-again, plus the limits that Moodle adds.
// The test sets `lmsConfig`. `lms` is copied to sessionStorage, to be read after unload.
const { lmsConfig, Scorm12API } = globalThis;
const MAX_LENGTHS = { "cmi.suspend_data": lmsConfig.capacity, "cmi.core.lesson_location": 255 };
// `down`: the server responds with an error. `unreachable`: the request fails.
const lms = {
  stored: lmsConfig.stored,
  posted: {},
  calls: [],
  errors: [],
  failingMethod: lmsConfig.failingMethod,
};
const scormApi = new Scorm12API({ logLevel: 5 });
scormApi.loadFromFlattenedJSON({ ...lmsConfig.stored, "cmi.core.student_id": lmsConfig.student });
const values = {}, posted = { ...lmsConfig.stored };

// Like Moodle, posts only the values changed since the last attempt, even if that attempt failed.
function postChanges() {
  const changes = Object.entries(values).filter(([name, value]) => posted[name] !== value);
  Object.assign(posted, values);
  // Like Moodle's request.js, reports only whether a beacon was queued.
  if (lms.unreachable || !navigator.onLine) return String(navigator.sendBeacon("/outer"));
  for (const target of lms.down ? [] : [lms.stored, lms.posted]) {
    Object.assign(target, Object.fromEntries(changes));
  }
  return String(!lms.down);
}

function callMethod(method, name, value) {
  lms.calls.push(method);
  if (lms.failingMethod === method) throw new Error("The LMS is broken.");
  if (value?.length > MAX_LENGTHS[name]) return "false";
  const result = scormApi[method](name, value);
  if (method !== "LMSGetLastError" && scormApi.LMSGetLastError() !== "0") {
    lms.errors.push([method, name]);
    return result;
  }
  if (method === "LMSSetValue") values[name] = value;
  return method === "LMSCommit" || method === "LMSFinish" ? postChanges() : result;
}

const API = {};
for (const name of ["Initialize", "GetValue", "SetValue", "Commit", "Finish", "GetLastError"]) {
  API[`LMS${name}`] = (...args) => {
    const result = callMethod(`LMS${name}`, ...args);
    sessionStorage.lms = JSON.stringify(lms);
    return result;
  };
}
Object.assign(globalThis, { lms, API, scormApi, M: { cfg: { userId: lmsConfig.userId } } });
