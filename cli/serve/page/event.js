// One event: what it counts, how it is encoded, where it opens and where it comes from.

import { drawFields, WORDS } from "./bits.js";
import { describe, opensTable, showDetail, snippet } from "./detail.js";
import { code, element, facts, hint, table, warning } from "./dom.js";
import { askOfSpec } from "./service.js";
import { eventLink, isBareValue, refusal, specOfMatch } from "./specs.js";

const GENERIC_TYPES = [0, 3];

function sourceRow(source) {
	return [
		[source.source, element("small", {}, ` ${source.table}`)],
		[source.status, source.detail && element("small", {}, ` ${source.detail}`)],
		code(source.terms),
	];
}

// The names that decode has for one of its encodings.
function names(decoded, position) {
	const own = (matches) => matches.filter((match) => match.encoding === position);
	const row = (match) => [
		[eventLink(specOfMatch(match), match.name), match.added_terms && [" with ", code(match.added_terms)]],
		match.description,
	];
	const rows = [...own(decoded.matches), ...own(decoded.near_matches)].map(row);

	return element("div", { className: "names" },
		rows.length ? table(["Known as", "Description"], rows) : element("p", {}, "No event has this config."));
}

// decode has no placement, so it may have encodings that explain has left out.
function namesOf(encoding, decoded) {
	const position = decoded?.encodings?.findIndex((other) => other.spec === encoding.spec &&
		other.terms === encoding.terms && other.instances.includes(encoding.instances[0]));

	return position >= 0 && names(decoded, position);
}

function partTitle(encoding, record) {
	return record.encodings.length > 1 &&
		element("h3", { className: "part" }, `${encoding.event?.name || encoding.spec} on ${encoding.pmu}`);
}

function encodingSection(encoding, record, decoded) {
	const { event } = encoding;

	return element("section", {},
		partTitle(encoding, record),
		describe(event),
		!event.name && namesOf(encoding, decoded),
		event.deprecated && warning("This name is deprecated."),
		facts([
			["PMU", encoding.pmu],
			["CPUs", encoding.cpus && code(encoding.cpus)],
			["Each open counts", encoding.domain && `one ${encoding.domain.replace("cpu", "CPU")}`],
			["Source", event.source],
			["Counters", event.counters],
			["Precise", event.precise],
			["Scale", event.scale?.toString()],
			["Unit", event.unit],
			["Topic", event.topic],
			["Errata", event.errata],
		]),
		drawFields(encoding),
		encoding.notes.map(hint),
		encoding.sources.length && [
			element("h3", {}, "Sources"),
			table(["Source", "Status", "Terms"], encoding.sources.map(sourceRow)),
		]);
}

// From cpu_atom/instructions/ to instructions, if that opens on other PMUs as well.
function wayToWhole(record, whole, machine) {
	const pmuOf = (open) => machine.pmus.find(({ name }) => name === open.pmu);
	const label = (pmu) => pmu?.kind === "core" ? pmu.name : pmu?.family;
	const [own, all] = [record, whole].map((each) => new Set(each?.opens?.map(pmuOf).map(label)));

	return all.size > own.size && [...own].every((pmu) => all.has(pmu)) &&
		element("p", { id: "whole" }, `This is only on ${[...own].join(", ")}. `,
			eventLink(whole.spec), ` is on ${[...all].join(", ")} together.`);
}

function drawExplained({ record, decoded, whole }, machine) {
	return [
		record.warnings?.map(warning),
		wayToWhole(record, whole, machine),
		record.encodings.map((encoding) => encodingSection(encoding, record, decoded)),
		snippet("perf", "perf string", record.perf),
		snippet("initialiser", "C initialiser", record.c),
		element("h3", {}, "Opens"),
		opensTable(record.opens, machine),
		record.left_out.map(({ pmus, reason }) => warning(`Left out on ${pmus}: ${reason}`)),
		machine.origin === "modelled" &&
			hint("This machine is modelled: a real one may give its PMUs other type numbers."),
	];
}

// With whole words, since terms leave out the bits that are in no field.
function specOfEncoding(encoding) {
	const words = WORDS.filter((word) => encoding[word]).map((word) => `${word}=${encoding[word]}`);

	return `${encoding.pmu}/${words.join(",")}/`;
}

function drawDecoded({ record }) {
	return record.encodings.map((encoding, position) => element("section", {},
		partTitle(encoding, record),
		names(record, position),
		drawFields(encoding),
		encoding.notes.map(hint),
		encoding.config && !GENERIC_TYPES.includes(encoding.type) &&
			element("p", {}, "To copy it, open ", eventLink(specOfEncoding(encoding)), ".")));
}

async function explain({ machine, event: spec, scope, cpus }, signal) {
	const record = await askOfSpec(machine, "explain", { spec, scope, cpus }, signal);
	const hasNameless = record.encodings?.some(({ event }) => !event.name);
	const name = spec.match(/^[^/{,]+\/([^/=,]+)\/$/)?.[1];

	return {
		record,
		decoded: hasNameless ? await askOfSpec(machine, "decode", { spec }, signal) : null,
		whole: name && !record.error ? await askOfSpec(machine, "encode", { spec: name }, signal) : null,
	};
}

async function decode({ machine, event: spec }, signal) {
	return { record: await askOfSpec(machine, "decode", { spec }, signal) };
}

export function showEvent(state) {
	const [get, draw] = isBareValue(state.event) ? [decode, drawDecoded] : [explain, drawExplained];

	showDetail(state, {
		title: state.event,
		canPlace: get === explain,
		get: (signal) => get(state, signal),
		draw: (answer, machine) => answer.record.error ? refusal(answer.record) : draw(answer, machine),
	});
}
