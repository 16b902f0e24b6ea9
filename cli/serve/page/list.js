// The events or metrics that match the search.

import { byId, code, counted, element, fill, hint, problem, table, tag } from "./dom.js";
import { find } from "./find.js";
import { Loader } from "./service.js";
import { eventLink, metricLink, withSuggestions } from "./specs.js";
import { currentState, linkTo } from "./state.js";

const PAGE_SIZE = 100;

const list = byId("items");
const note = byId("list-note");
const loader = new Loader(byId("list"), (message) => {
	fill(list);
	fill(byId("count"));
	fill(byId("list-advice"));
	fill(note, problem(message));
});

export const listedLinks = () => [...list.querySelectorAll("a")];

export function markOpenItem() {
	const { event, metric } = currentState();
	const open = linkTo({ event, metric });

	for (const link of listedLinks())
		link.ariaCurrent = link.hash === open ? "true" : null;
}

function drawItem({ opens, name, pmu, description, terms, formula }) {
	return element("li", {},
		element("a", { href: linkTo(opens) },
			element("span", { className: "name" }, name),
			pmu && tag(pmu),
			element("span", { className: "summary" }, description || terms || formula)));
}

function fieldsOf([{ name, format }]) {
	const fields = Object.entries(format);
	const example = `${name}/${"event" in format ? "event" : fields[0]?.[0] ?? "config"}=0x1/`;

	return [
		element("p", {}, "Give an event by its fields, as in ", code(example), "."),
		fields.length && table(["Field", "Bits"], fields.map(([field, bits]) => [field, code(bits)])),
	];
}

const nounOf = (state) => state.list === "metrics" ? "metric" : "event";

function advice(state, { error, metricCount }) {
	const link = state.list === "metrics" ? metricLink : eventLink;

	return [
		error && element("p", {}, withSuggestions(error.message, state.q, link)),
		metricCount && element("p", {}, "See also ",
			element("a", { href: linkTo({ list: "metrics" }) }, counted(metricCount, "matching metric"))),
	];
}

function nothingFound(state, { pmus, hints }) {
	const { pmu } = state;
	const noun = nounOf(state);
	const everywhere = element("a", { href: linkTo({ pmu: "" }) }, "Search all PMUs");

	return [
		pmus?.length ? [element("p", {}, `${pmu} has no named events.`), fieldsOf(pmus)]
			: element("p", {}, pmu ? [`No ${noun} of ${pmu} matches. `, everywhere] : `No ${noun} matches.`),
		hints.map(hint),
	];
}

function moreButton(state, shown) {
	const onclick = async () => {
		await showList(state, shown + PAGE_SIZE);
		listedLinks()[shown]?.focus();
	};

	return element("button", { type: "button", onclick }, "Show more");
}

// Resolves to the link that Enter follows, if there is one. A longer list is fetched whole,
// since the catalog may have changed after its first part.
export async function showList(given, limit = PAGE_SIZE) {
	const state = { ...given, q: given.q.trim() };
	const shown = await loader.load((signal) => find(state, limit, signal), (found) => {
		const { items, total } = found;

		fill(list, items.map(drawItem));
		fill(byId("count"), counted(total, nounOf(state)));
		fill(byId("list-advice"), advice(state, found));
		fill(note, !total && nothingFound(state, found), items.length < total && moreButton(state, limit));
		if (limit === PAGE_SIZE)
			byId("scroller").scrollTop = 0;
		markOpenItem();
	});

	return shown?.best && linkTo(shown.best);
}
