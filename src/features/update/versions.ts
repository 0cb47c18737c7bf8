// A bundle of its own, which only an update check loads.
export { default as isNewer } from "semver/functions/gt.js";
export { default as validRange } from "semver/ranges/valid.js";
