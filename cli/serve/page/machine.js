// Choosing a machine, and its overview: its PMUs by socket, or its top-down tree.

import { formatCpus, parseCpus } from "./cpus.js";
import {
	byId, choose, code, counted, element, facts, fill, hint, option, problem, table, tag, warning,
} from "./dom.js";
import { ask, askAbout, Loader } from "./service.js";
import { currentState, linkTo } from "./state.js";
import { drawTrees } from "./topdown.js";

const overview = byId("overview");
const overviewLoader = new Loader(overview, (message) => fill(overview, problem(message)));
// The menu keeps its choices through a failure, which the overview reports.
const choicesLoader = new Loader(byId("machine"), () => {});

function showMachineChoices(machines) {
	const group = (label, location) => {
		const members = machines.filter((machine) => machine.location === location);

		return members.length && element("optgroup", { label }, members.map(({ name }) => option(name)));
	};

	fill(byId("machine"), option("host"), group("Stored", "stored"), group("Stock", "stock"));
	choose(byId("machine"), currentState().machine);
}

export function showMachines() {
	choicesLoader.load((signal) => ask("machines", {}, signal), ({ json }) => showMachineChoices(json));
}

function byFamily(pmus) {
	const families = new Map();

	for (const pmu of pmus)
		families.set(pmu.family, [...families.get(pmu.family) ?? [], pmu]);
	return [...families];
}

function showPmuChoices(pmus) {
	fill(byId("pmu"), option("", "All PMUs"), byFamily(pmus).map(([family]) => option(family)));
	choose(byId("pmu"), currentState().pmu);
}

function familyRow([family, pmus], isShown) {
	const cpus = pmus.flatMap((pmu) => parseCpus(pmu.cpus)).filter(isShown);

	return [
		[
			element("a", { href: linkTo({ pmu: family, q: "", event: "" }) }, family),
			pmus.length > 1 && element("small", {}, ` ×${pmus.length}`),
			["core", "gpu"].includes(pmus[0].kind) && [" ", tag(pmus[0].kind)],
			pmus.some((pmu) => pmu.unavailable) && [" ", tag(pmus.length > 1 ? "some unusable" : "unusable")],
		],
		code(formatCpus(cpus)),
	];
}

function card(title, subtitle, pmus, isShown) {
	const rows = byFamily(pmus).map((family) => familyRow(family, isShown));

	return element("section", { className: "card" },
		element("h3", {}, title, " ", element("small", {}, subtitle)),
		rows.length ? table(["PMU", "Opens on CPUs"], rows)
			: element("p", {}, "No PMUs of its own."));
}

// An uncore PMU with one CPU for the whole host may serve any socket.
function isInSockets(pmu, machine) {
	if (pmu.socket !== null)
		return machine.topology.some(({ socket }) => socket === pmu.socket);
	if (!pmu.cpus || !machine.topology.length || !["core", "uncore"].includes(pmu.kind))
		return false;
	return pmu.domain !== "host" || machine.topology.length === 1;
}

function socketCard({ socket, package_id: id, cpus }, pmus) {
	const own = new Set(parseCpus(cpus));
	const isOwn = (cpu) => own.has(cpu);
	const members = pmus.filter((pmu) =>
		pmu.socket === null ? parseCpus(pmu.cpus).some(isOwn) : pmu.socket === socket);

	return card(`Socket ${socket}`, `package ${id}`, members, isOwn);
}

function drawSockets(machine, pmus) {
	const inSockets = pmus.filter((pmu) => isInSockets(pmu, machine));
	const others = pmus.filter((pmu) => !isInSockets(pmu, machine));

	return element("div", { className: "cards" },
		machine.topology.map((socket) => socketCard(socket, inSockets)),
		others.length && card("Whole machine", "", others, () => true));
}

// The hint of a missing table stands above the list, since it explains why that is short.
export const otherHints = (machine) => machine.hints.filter((text) => text !== machine.table_hint);

function showOverview([{ json: machine }, { json: pmus }, metrics]) {
	fill(byId("table-hint"), machine.table_hint && hint(machine.table_hint));
	fill(overview,
		element("h2", {}, machine.name),
		facts([
			["Architecture", machine.arch],
			["CPU", machine.cpu_id],
			["Online CPUs", machine.cpus],
			["Size", `${counted(machine.sockets, "socket")}, ${counted(machine.pmus, "PMU")}`],
			["Origin", `${machine.location}, ${machine.origin}`],
		]),
		machine.warnings.map(warning),
		otherHints(machine).map(hint),
		metrics ? [element("h3", {}, "The top-down tree"), drawTrees(metrics.json)] : drawSockets(machine, pmus));
	showPmuChoices(pmus);
}

export function showMachine({ machine, list }) {
	const get = (signal) => Promise.all([
		askAbout(machine, "", {}, signal),
		askAbout(machine, "pmus", {}, signal),
		list === "metrics" && askAbout(machine, "metrics", { all: true }, signal),
	]);

	fill(byId("table-hint"));
	showPmuChoices([]);
	overviewLoader.load(get, showOverview);
}
