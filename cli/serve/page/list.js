// The events that match the search.

import { byId, code, counted, element, fill, hint, problem, table, tag } from "./dom.js";
import { askAbout, askOfSpec, Loader } from "./service.js";
import { isRawOnlyByChance, isWrittenAsSpec, specOfMatch, withSuggestions } from "./specs.js";
import { currentState, linkTo } from "./state.js";

const PAGE_SIZE = 100;

const list = byId("events");
const note = byId("list-note");
const loader = new Loader(byId("list"), (message) => {
	fill(list);
	fill(byId("count"));
	fill(byId("list-advice"));
	fill(note, problem(message));
});

export const listedLinks = () => [...list.querySelectorAll("a")];

export function markOpenItem() {
	const open = linkTo({ event: currentState().event });

	for (const link of listedLinks())
		link.ariaCurrent = link.hash === open ? "true" : null;
}

function item({ spec, name, pmu, description, terms }) {
	return element("li", {},
		element("a", { href: linkTo({ event: spec }) },
			element("span", { className: "name" }, name),
			pmu && tag(pmu),
			element("span", { className: "summary" }, description || terms)));
}

// A word that is only half typed may match no word, and yet be a part of some names.
async function findByWords({ machine, pmu, q }, limit, signal) {
	let found = await askAbout(machine, "events", { q, pmu, limit }, signal);

	if (!found.total && q)
		found = await askAbout(machine, "events", { pattern: q, pmu, limit }, signal);
	return { events: found.json, total: found.total };
}

// The text as it was typed comes first, and then the names that give the same config.
async function findBySpec(state, limit, signal) {
	const { machine, q: spec } = state;
	const record = await askOfSpec(machine, "decode", { spec }, signal);

	if (record.error)
		return { ...await findByWords(state, limit, signal), error: record.error, choice: spec };
	const pmus = new Set(record.encodings.map(({ pmu }) => pmu));
	const terms = record.encodings.map((encoding) => encoding.terms).join("; ");
	const events = [
		{ spec, name: spec, pmu: pmus.size === 1 && [...pmus][0], description: `As typed: ${terms}` },
		...[...record.matches, ...record.near_matches].map((match) => ({
			...match,
			spec: specOfMatch(match),
			name: match.added_terms ? `${match.name} with ${match.added_terms}` : match.name,
		})),
	];

	return { events: events.slice(0, limit), total: events.length, choice: spec };
}

// A whole name comes first. On a hybrid machine that is an item of its own, since the list
// has one for each kind of core.
async function findByName(state, limit, signal) {
	const { machine, pmu, q: name } = state;
	const [{ events, total }, record] = await Promise.all([
		findByWords(state, limit, signal),
		askOfSpec(machine, "encode", { spec: name }, signal),
	]);
	const isName = (text) => text.toLowerCase() === name.toLowerCase();
	const namesakes = events.filter((event) => isName(event.name));
	const listed = namesakes.find((event) => pmu || isName(event.spec));

	if (listed)
		return { events: [listed, ...events.filter((event) => event !== listed)], total };
	if (record.error || pmu || total && isRawOnlyByChance(name))
		return { events, total, error: !total && record.error };
	const description = namesakes.length > 1 ? `On ${namesakes.map((event) => event.pmu).join(", ")} together`
		: "As typed";

	return { events: [{ spec: name, name, description }, ...events], total: total + 1 };
}

// Gives the events and their total; why the text is no spec, if that helps; and the spec
// that Enter opens. If nothing is found, it also gives what may explain that.
async function find(state, limit, signal) {
	const { machine, pmu, q } = state;
	const finder = !q ? findByWords : isWrittenAsSpec(q) ? findBySpec : findByName;
	const found = await finder(state, limit, signal);

	found.choice ??= found.events[0]?.spec ?? (pmu ? "" : q);
	if (!found.total)
		found.hints = (await askAbout(machine, "", {}, signal)).json.hints;
	if (!found.total && pmu && !q)
		found.pmus = (await askAbout(machine, "pmus", { pattern: pmu }, signal)).json;
	return found;
}

function fieldsOf([{ name, format }]) {
	const fields = Object.entries(format);
	const example = `${name}/${"event" in format ? "event" : fields[0]?.[0] ?? "config"}=0x1/`;

	return [
		element("p", {}, "Give an event by its fields, as in ", code(example), "."),
		fields.length && table(["Field", "Bits"], fields.map(([field, bits]) => [field, code(bits)])),
	];
}

function nothingFound({ pmu, q }, { pmus, hints }) {
	const everywhere = element("a", { href: linkTo({ pmu: "" }) }, "Search all PMUs");

	return [
		pmus?.length ? [element("p", {}, `${pmu} has no named events.`), fieldsOf(pmus)]
			: element("p", {}, pmu && q ? [`No event of ${pmu} matches. `, everywhere] : "No event matches."),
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
		const { events, total, error } = found;

		fill(list, events.map(item));
		fill(byId("count"), counted(total, "event"));
		fill(byId("list-advice"), error && element("p", {}, withSuggestions(error.message, state.q)));
		fill(note, !total && nothingFound(state, found), events.length < total && moreButton(state, limit));
		if (limit === PAGE_SIZE)
			byId("scroller").scrollTop = 0;
		markOpenItem();
	});

	return shown?.choice && linkTo({ event: shown.choice });
}
