// What is shown lives in the address, so that every view is a link.

const KEYS = ["machine", "list", "q", "pmu", "event", "metric", "scope", "cpus"];

export function currentState() {
	const given = new URLSearchParams(location.hash.slice(1));
	const state = Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""]));

	return { ...state, machine: state.machine || "host" };
}

// One event or one metric is open at a time. A socket or CPUs that were chosen for one must
// not narrow the next unnoticed.
export function linkTo(changes) {
	const opensOther = "event" in changes || "metric" in changes;
	const state = {
		...currentState(),
		...opensOther && { event: "", metric: "" },
		...(opensOther || "machine" in changes) && { scope: "", cpus: "" },
		...changes,
	};

	return `#${new URLSearchParams(KEYS.filter((key) => state[key]).map((key) => [key, state[key]]))}`;
}

// A view that is only a step on the way, such as a half-typed search, gives its place in the
// history to the next one. Back then leads to what was opened before.
export function goTo(link, { isStep = false } = {}) {
	if (history.state?.isStep)
		history.replaceState({ isStep }, "", link);
	else if (link !== location.hash)
		history.pushState({ isStep }, "", link);
	dispatchEvent(new Event("hashchange"));
}
