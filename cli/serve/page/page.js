// Keeps the page in step with its address, and handles the controls and the keys.

import { closeDetail } from "./detail.js";
import { byId, choose } from "./dom.js";
import { showEvent } from "./event.js";
import { listedLinks, markOpenItem, showList } from "./list.js";
import { showMachine, showMachines } from "./machine.js";
import { showMetric } from "./metric.js";
import { currentState, goTo, linkTo } from "./state.js";
import { relinkTrees } from "./topdown.js";

const TYPING_PAUSE_MS = 90;

const query = byId("query");
const oneColumn = matchMedia("(max-width: 760px)");
let shown = null;
let typingTimer = null;

const openIn = (state) => state.event || state.metric;

function showControls(state) {
	choose(byId("machine"), state.machine);
	choose(byId("pmu"), state.pmu);
	if (typingTimer === null && query.value !== state.q)
		query.value = state.q;
	byId("home").href = linkTo({ list: "", q: "", pmu: "", event: "" });
	for (const [id, list] of [["events-tab", ""], ["metrics-tab", "metrics"]]) {
		byId(id).href = linkTo({ list, event: "" });
		byId(id).ariaCurrent = state.list === list ? "page" : null;
	}
	byId("close").href = linkTo({ event: "" });
	document.title = [openIn(state), state.machine, "pmucat"].filter(Boolean).join(" · ");
}

function goToTop(heading) {
	heading.focus({ preventScroll: true });
	scrollTo(0, 0);
}

// The focus follows what was opened or closed, unless it is in the control that did that.
function followChange(before, state) {
	const isInControl = document.activeElement.matches("#query, #pmu");

	if (openIn(state) && openIn(state) !== openIn(before)) {
		byId("detail").scrollTop = 0;
		goToTop(byId("title"));
	} else if (state.pmu !== before.pmu && !isInControl) {
		goToTop(byId("count"));
	} else if (openIn(before) && !openIn(state) && !isInControl) {
		listedLinks().find((link) => link.ariaCurrent)?.focus();
	}
}

function update() {
	const state = currentState();
	const before = shown;
	const changed = (...keys) => keys.some((key) => state[key] !== before?.[key]);

	shown = state;
	showControls(state);
	document.body.dataset.view = openIn(state) ? "detail" : state.q || state.pmu ? "list" : "machine";
	byId("overview").hidden = Boolean(openIn(state));
	byId("detail").hidden = !openIn(state);
	if (changed("machine"))
		showMachines();
	if (changed("machine", "list"))
		showMachine(state);
	else
		relinkTrees(byId("overview"));
	if (changed("machine", "list", "q", "pmu"))
		showList(state);
	if (!openIn(state))
		closeDetail();
	else if (changed("machine", "event", "metric", "scope", "cpus"))
		(state.event ? showEvent : showMetric)(state);
	if (before)
		followChange(before, state);
	markOpenItem();
}

function search() {
	clearTimeout(typingTimer);
	typingTimer = null;
	if (query.value !== currentState().q)
		goTo(linkTo({ q: query.value, event: "" }), { isStep: true });
}

// It asks anew, since the last answer may have been an outage, or be older than an import.
// Nothing opens if the user has moved on while the list was on its way.
async function openBestMatch(event) {
	event.preventDefault();
	search();
	const asked = location.hash;
	const link = query.value.trim() && await showList(currentState());

	if (link && location.hash === asked && typingTimer === null)
		goTo(link);
}

// With one column, the list is a view of its own, and Back should return to it.
function openListed(event) {
	const link = event.target.closest("a");

	if (link && !oneColumn.matches && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
		event.preventDefault();
		goTo(link.hash);
	}
}

function moveFocus(step) {
	const stops = [query, ...listedLinks()];
	const position = document.activeElement === byId("count") ? 0 : stops.indexOf(document.activeElement);

	if (position >= 0)
		stops[position + step]?.focus();
	return position >= 0;
}

// Each returns whether it used the key.
const keys = {
	ArrowDown: () => moveFocus(1),
	ArrowUp: () => moveFocus(-1),
	Escape() {
		if (byId("detail").hidden)
			return false;
		byId("close").click();
		return true;
	},
	"/"() {
		if (document.activeElement.matches("input"))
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
byId("finder").addEventListener("submit", openBestMatch);
byId("items").addEventListener("click", openListed);
byId("machine").addEventListener("change", ({ target }) => {
	location.hash = linkTo({ machine: target.value, pmu: "" });
});
byId("pmu").addEventListener("change", ({ target }) => {
	location.hash = linkTo({ pmu: target.value, event: "" });
});
window.addEventListener("hashchange", update);
update();
