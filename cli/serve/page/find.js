// From the text of the search box to the items of the list. An item is the record of an event
// or a metric, with what it opens.

import { otherHints } from "./machine.js";
import { askAbout, askOfSpec } from "./service.js";
import { isRawOnlyByChance, isWrittenAsName, isWrittenAsSpec, specOfMatch } from "./specs.js";

const eventItem = (event) => ({ ...event, opens: { event: event.spec } });
const metricItem = (metric) => ({ ...metric, opens: { metric: metric.name } });

const isSameName = (left, right) => left.toLowerCase() === right.toLowerCase();
const withFirst = (items, first) => first ? [first, ...items.filter((item) => item !== first)] : items;

// A word that is only half typed may match no word, and yet be a part of some names.
async function findByWords(route, { machine, pmu, q }, limit, signal) {
	let found = await askAbout(machine, route, { q, pmu, limit }, signal);

	if (!found.total && q)
		found = await askAbout(machine, route, { pattern: q, pmu, limit }, signal);
	return { items: found.json.map(route === "metrics" ? metricItem : eventItem), total: found.total };
}

// The text as it was typed comes first, and then the names that give the same config.
async function findBySpec(state, limit, signal) {
	const { machine, q: spec } = state;
	const record = await askOfSpec(machine, "decode", { spec }, signal);

	if (record.error)
		return { ...await findByWords("events", state, limit, signal), error: record.error, best: { event: spec } };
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

	return { items: events.slice(0, limit).map(eventItem), total: events.length };
}

// For text that encode refuses: what Enter opens, and the error if that helps. A whole name
// leads to its refusal, since the event that shares most words with it counts something else.
function afterRefusal(text, error, events, [metric]) {
	const isHalfTyped = [...events, metric].some((item) => item?.name.toLowerCase().includes(text.toLowerCase()));

	if (metric && isSameName(metric.name, text))
		return { best: metric.opens };
	if (error.code === "unavailable" || isWrittenAsName(text) && !isHalfTyped)
		return { error, best: { event: text } };
	if (events.length)
		return {};
	return metric ? { best: metric.opens } : { error };
}

// A whole name comes first. On a hybrid machine that is an item of its own, since the list
// has one for each kind of core.
async function findByName(state, limit, signal) {
	const { machine, pmu, q: name } = state;
	const [{ items, total }, record, metrics] = await Promise.all([
		findByWords("events", state, limit, signal),
		askOfSpec(machine, "encode", { spec: name }, signal),
		findByWords("metrics", state, 1, signal),
	]);
	const namesakes = items.filter((item) => isSameName(item.name, name));
	const listed = namesakes.find((item) => pmu || isSameName(item.spec, name));
	const found = { items, total, metricCount: metrics.total };

	if (listed)
		return { ...found, items: withFirst(items, listed) };
	if (record.error)
		return { ...found, ...afterRefusal(name, record.error, items, metrics.items) };
	if (pmu || total && isRawOnlyByChance(name))
		return found;
	const description = namesakes.length > 1 ? `On ${namesakes.map((item) => item.pmu).join(", ")} together`
		: "As typed";

	return { ...found, items: [eventItem({ spec: name, name, description }), ...items], total: total + 1 };
}

// With no match, explain has the nearest names, or knows the text as a group.
async function findMetrics(state, limit, signal) {
	const { machine, pmu, q: metric } = state;
	const found = await findByWords("metrics", state, limit, signal);

	if (found.total || !metric || pmu)
		return found;
	const { error } = await askOfSpec(machine, "explain", { metric }, signal) ?? {};

	return { ...found, error, best: { metric } };
}

function findItems(state, limit, signal) {
	if (state.list === "metrics")
		return findMetrics(state, limit, signal);
	if (!state.q)
		return findByWords("events", state, limit, signal);
	return (isWrittenAsSpec(state.q) ? findBySpec : findByName)(state, limit, signal);
}

// Gives the items and their total; the best, which Enter opens; and the text's error, if that
// helps. With no item, it also gives the machine's hints, and the PMUs of an empty filter.
export async function find(state, limit, signal) {
	const { machine, list, pmu, q } = state;
	const found = await findItems(state, limit, signal);

	found.best ??= found.items[0]?.opens ?? (!pmu && { event: q });
	if (!found.total)
		found.hints = otherHints((await askAbout(machine, "", {}, signal)).json);
	if (!found.total && pmu && !q && list !== "metrics")
		found.pmus = (await askAbout(machine, "pmus", { pattern: pmu }, signal)).json;
	return found;
}
