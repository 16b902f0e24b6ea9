// One event: what it counts, how it is encoded, where it opens and where it comes from.

import { drawFields, narrowWindow } from "./bits.js";
import { byId, code, element, facts, fill, problem, table, warning } from "./dom.js";
import { askAbout, Loader } from "./service.js";
import { currentState, linkTo } from "./state.js";

const COPIED_NOTICE_MS = 1500;

const detail = byId("detail");
const loader = new Loader(detail, (message) => show(currentState().event, problem(message)));
let redraw = () => {};

function show(spec, ...content) {
	fill(detail,
		element("div", { className: "bar" },
			element("h2", { tabIndex: -1 }, spec),
			element("a", { id: "close", href: linkTo({ event: "" }), ariaKeyShortcuts: "Escape" }, "Close")),
		content);
}

// The clipboard is only on offer over HTTPS and on loopback.
async function copy(button, source) {
	try {
		await navigator.clipboard.writeText(source.textContent);
		button.textContent = "Copied";
	} catch {
		getSelection().selectAllChildren(source);
		button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
	}
	setTimeout(() => fill(button, "Copy"), COPIED_NOTICE_MS);
}

function snippet(id, title, text) {
	const source = element("pre", { id }, text);
	const button = element("button", { type: "button", title: `Copy the ${title}`, ariaLive: "polite" }, "Copy");

	button.addEventListener("click", () => copy(button, source));
	return text && [element("h3", {}, title), element("div", { className: "snippet" }, source, button)];
}

function describe(event) {
	const texts = new Set([event.description, event.long_description].filter(Boolean));

	return [...texts].map((text) => element("p", { className: "description" }, text));
}

function sourceRow(source) {
	return [
		[source.source, element("small", {}, ` ${source.table}`)],
		[source.status, source.detail && element("small", {}, ` ${source.detail}`)],
		code(source.terms),
	];
}

function encodingSection(encoding, isOneOfSeveral) {
	const { event } = encoding;

	return element("section", {},
		isOneOfSeveral && element("h3", { className: "part" }, `${event.name || encoding.spec} on ${encoding.pmu}`),
		describe(event),
		event.deprecated && warning("This name is deprecated."),
		facts([
			["PMU", encoding.pmu],
			["CPUs", encoding.cpus && code(encoding.cpus)],
			["Source", event.source],
			["Counters", event.counters],
			["Precise", event.precise],
			["Scale", event.scale?.toString()],
			["Unit", event.unit],
			["Topic", event.topic],
			["Errata", event.errata],
		]),
		drawFields(encoding),
		encoding.notes.map((note) => element("p", {}, element("small", {}, note))),
		encoding.sources.length && [
			element("h3", {}, "Sources"),
			table(["Source", "Status", "Terms"], encoding.sources.map(sourceRow)),
		]);
}

function openRow(open) {
	const place = open.block ? `${open.block} counter ${open.index}` : code(open.cpus);

	return [open.pmu, open.type?.toString(), open.domain, place];
}

function explanation(record, machine) {
	if (record.error)
		return problem(record.error.message);
	return [
		record.warnings?.map(warning),
		record.encodings.map((encoding) => encodingSection(encoding, record.encodings.length > 1)),
		snippet("perf", "perf string", record.perf),
		snippet("initialiser", "C initialiser", record.c),
		element("h3", {}, "CPUs"),
		table(["PMU", "Type", "Domain", "Opens on"], record.opens.map(openRow)),
		record.left_out.map(({ pmus, reason }) => warning(`Left out on ${pmus}: ${reason}`)),
		machine.origin === "modelled" && element("p", {}, element("small", {},
			"This machine is modelled: a real one may give its PMUs other type numbers.")),
	];
}

export function showEvent({ machine, event }) {
	const get = (signal) => Promise.all([
		askAbout(machine, "explain", { spec: event }, signal),
		askAbout(machine, "", {}, signal),
	]);

	redraw = () => {};
	loader.load(get, ([{ json: [record] }, { json: summary }]) => {
		redraw = () => show(event, explanation(record, summary));
		redraw();
		detail.scrollTop = 0;
		// In a narrow window the list has gone, and the focus with it.
		if (!byId("list").offsetParent) {
			detail.querySelector("h2").focus({ preventScroll: true });
			scrollTo(0, 0);
		}
	});
}

narrowWindow.addEventListener("change", () => redraw());
