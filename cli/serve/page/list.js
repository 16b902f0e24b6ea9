// The events that match the search.

import { byId, code, counted, element, fill, problem, tag } from "./dom.js";
import { askAbout, Loader } from "./service.js";
import { currentState, linkTo } from "./state.js";

const PAGE_SIZE = 100;

const list = byId("events");
const note = byId("list-note");
const loader = new Loader(byId("list"), (message) => {
	fill(list);
	fill(byId("count"));
	fill(note, problem(message));
});

export const eventLinks = () => [...list.querySelectorAll("a")];

export function markOpenEvent() {
	const { event } = currentState();

	for (const link of eventLinks())
		link.ariaCurrent = link.hash === linkTo({ event }) ? "true" : null;
}

function eventItem(event) {
	return element("li", {},
		element("a", { href: linkTo({ event: event.spec }) },
			element("span", { className: "name" }, event.name),
			event.pmu && tag(event.pmu),
			element("span", { className: "summary" }, event.description || event.terms)));
}

function nothingFound(query) {
	return element("p", {}, "No event matches. ", query &&
		element("a", { href: linkTo({ event: query }) }, "Open ", code(query), " as a spec"));
}

function moreButton(state, shown) {
	const onclick = async () => {
		await showEvents(state, shown + PAGE_SIZE);
		eventLinks()[shown]?.focus();
	};

	return element("button", { type: "button", onclick }, "Show more");
}

// A word that is only half typed may match no word, and yet be a part of some names.
async function findEvents({ machine, pmu }, q, limit, signal) {
	const byWords = await askAbout(machine, "events", { q, pmu, limit }, signal);

	return byWords.total || !q ? byWords : askAbout(machine, "events", { pattern: q, pmu, limit }, signal);
}

// A longer list is fetched whole, since the catalog may have changed after its first part.
export function showEvents(state, limit = PAGE_SIZE) {
	const q = state.q.trim();
	const get = (signal) => findEvents(state, q, limit, signal);

	return loader.load(get, ({ json: events, total }) => {
		fill(list, events.map(eventItem));
		fill(byId("count"), counted(total, "event"));
		fill(note, !total && nothingFound(q), events.length < total && moreButton(state, limit));
		if (limit === PAGE_SIZE)
			byId("scroller").scrollTop = 0;
		markOpenEvent();
	});
}
