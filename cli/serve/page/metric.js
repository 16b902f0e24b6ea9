// One metric: its formula, with links to what that uses, and its place in the top-down tree.

import { describe, showDetail } from "./detail.js";
import { code, element, facts, problem, table, warning } from "./dom.js";
import { askAbout } from "./service.js";
import { eventLink, metricLink, withSuggestions } from "./specs.js";
import { drawPlaceInTree } from "./topdown.js";

// A backslash escapes one character, and terms stand between two @, as in cha@event\=0x1@.
const NAME = /((?:\\.|@[^@\s]*@|[\w.:?#[\]])+)/;

const joined = (parts) => parts.map((part, position) => [position > 0 && ", ", part]);

// A name stays plain if it is neither a metric nor an event that this machine opens for it.
function formula(text, record, metrics) {
	const find = (names, name) => names.find((each) => each.toLowerCase() === name.toLowerCase());
	const metricNames = metrics.map(({ name }) => name);
	const linked = (word) => {
		const name = word.replace(/\\(.)|@/g, (_, escaped) => escaped ?? "/");
		const event = find(record.events, name) ?? find(record.events, `${record.pmu}/${name}/`);
		const metric = name !== record.name && find(metricNames, name);

		return event ? eventLink(event, word) : metric ? metricLink(metric, word) : word;
	};

	return element("p", { className: "formula" },
		text.split(NAME).map((part, position) => position % 2 ? linked(part) : part));
}

function constantRow([name, value]) {
	return [code(name), value?.toLocaleString("en", { maximumFractionDigits: 9 }) ?? "not known for this machine"];
}

function metricSection(record, metrics, isOneOfSeveral) {
	const constants = Object.entries(record.constants);

	return element("section", {},
		isOneOfSeveral && element("h3", { className: "part" }, record.name, record.pmu && ` on ${record.pmu}`),
		describe(record),
		record.unavailable && problem(`It cannot be counted here: ${record.unavailable}`),
		record.warnings?.map(warning),
		facts([
			["Unit", record.unit],
			["Scale", record.scale?.toString()],
			["PMU", record.pmu],
			["Source", record.table || record.source],
			["Groups", record.groups.length && joined(record.groups.map((group) => metricLink(group)))],
		]),
		record.formula && [element("h3", {}, "Formula"), formula(record.formula, record, metrics)],
		record.threshold && [element("h3", {}, "Worth a look when"), formula(record.threshold, record, metrics)],
		drawPlaceInTree(record, metrics),
		constants.length && [element("h3", {}, "Constants"), table(["Name", "Value"], constants.map(constantRow))],
		record.events.length && [
			element("h3", {}, "Events that it opens"),
			element("p", { className: "metric-events" }, joined(record.events.map((spec) => eventLink(spec)))),
		]);
}

// A name may give several records: one for each kind of core, or the members of a group.
export function showMetric(state) {
	const { machine, metric } = state;
	const draw = ([{ json: records }, { json: metrics }]) => records.map((record) =>
		record.name ? metricSection(record, metrics, records.length > 1)
			: problem(withSuggestions(record.error.message, metric, metricLink)));

	showDetail(state, {
		title: metric,
		canPlace: false,
		get: (signal) => Promise.all([
			askAbout(machine, "explain", { metric }, signal),
			askAbout(machine, "metrics", { all: true }, signal),
		]),
		draw,
	});
}
