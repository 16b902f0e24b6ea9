// Keeps the page in step with its address, and handles the controls and the keys.

import { showEvent } from "./detail.js";
import { byId } from "./dom.js";
import { eventLinks, markOpenEvent, showEvents } from "./list.js";
import { choose, showMachine, showMachines } from "./machine.js";
import { currentState, linkTo } from "./state.js";

const TYPING_PAUSE_MS = 90;

const query = byId("query");
let shown = {};
let listing = Promise.resolve();
let typingTimer = null;

function showControls(state) {
	choose(byId("machine"), state.machine);
	choose(byId("pmu"), state.pmu);
	if (typingTimer === null && query.value !== state.q)
		query.value = state.q;
	byId("home").href = linkTo({ q: "", pmu: "", event: "" });
	byId("close")?.setAttribute("href", linkTo({ event: "" }));
	document.title = [state.event, state.machine, "pmucat"].filter(Boolean).join(" · ");
}

function update() {
	const state = currentState();
	const before = shown;
	const changed = (...keys) => keys.some((key) => state[key] !== before[key]);

	shown = state;
	showControls(state);
	document.body.dataset.view = state.event ? "event" : state.q || state.pmu ? "list" : "machine";
	byId("overview").hidden = Boolean(state.event);
	byId("detail").hidden = !state.event;
	if (changed("machine")) {
		showMachines();
		showMachine(state.machine);
	}
	if (changed("machine", "q", "pmu"))
		listing = showEvents(state);
	if (state.event && changed("machine", "event"))
		showEvent(state);
	if (before.event && !state.event && document.activeElement !== query)
		eventLinks().find((link) => link.ariaCurrent)?.focus();
	markOpenEvent();
}

// Typing replaces the address, so that Back does not undo one letter at a time.
function search() {
	clearTimeout(typingTimer);
	typingTimer = null;
	if (query.value !== currentState().q) {
		history.replaceState(null, "", linkTo({ q: query.value, event: "" }));
		update();
	}
}

async function openFirstMatch(event) {
	event.preventDefault();
	search();
	await listing;
	byId("scroller").querySelector("a")?.click();
}

function moveFocus(step) {
	const stops = [query, ...eventLinks()];
	const position = stops.indexOf(document.activeElement);

	if (position >= 0)
		stops[position + step]?.focus();
	return position >= 0;
}

// Each returns whether it used the key.
const keys = {
	ArrowDown: () => moveFocus(1),
	ArrowUp: () => moveFocus(-1),
	Escape() {
		if (shown.event)
			location.hash = linkTo({ event: "" });
		return Boolean(shown.event);
	},
	"/"() {
		if (document.activeElement === query)
			return false;
		query.focus();
		query.select();
		return true;
	},
};

document.addEventListener("keydown", (event) => {
	if (!event.ctrlKey && !event.metaKey && !event.altKey && keys[event.key]?.())
		event.preventDefault();
});
query.addEventListener("input", () => {
	clearTimeout(typingTimer);
	typingTimer = setTimeout(search, TYPING_PAUSE_MS);
});
byId("finder").addEventListener("submit", openFirstMatch);
byId("machine").addEventListener("change", ({ target }) => {
	location.hash = linkTo({ machine: target.value, pmu: "" });
});
byId("pmu").addEventListener("change", ({ target }) => {
	location.hash = linkTo({ pmu: target.value, event: "" });
});
window.addEventListener("hashchange", update);
update();
