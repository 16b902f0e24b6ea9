// What is shown lives in the address, so that every view is a link.

const KEYS = ["machine", "q", "pmu", "event"];

export function currentState() {
	const given = new URLSearchParams(location.hash.slice(1));
	const state = Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""]));

	return { ...state, machine: state.machine || "host" };
}

export function linkTo(changes) {
	const state = { ...currentState(), ...changes };

	return `#${new URLSearchParams(KEYS.filter((key) => state[key]).map((key) => [key, state[key]]))}`;
}
