// Choosing a machine, and its PMUs by socket.

import { byId, code, counted, element, facts, fill, problem, table, tag, warning } from "./dom.js";
import { ask, askAbout, Loader } from "./service.js";
import { currentState, linkTo } from "./state.js";

const overview = byId("overview");
const overviewLoader = new Loader(overview, (message) => {
	fill(overview, problem(message));
	showPmuChoices([]);
});
const choicesLoader = new Loader(byId("machine"), () => showMachineChoices([]));

const option = (value, text = value) => element("option", { value }, text);

// A link may name what is not on offer; the menu must still tell the truth.
export function choose(select, value) {
	if (![...select.options].some((each) => each.value === value))
		select.append(option(value));
	select.value = value;
}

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

// "0-2,8" gives 0, 1, 2 and 8.
function parseCpus(text) {
	return text.split(",").filter(Boolean).flatMap((range) => {
		const [first, last = first] = range.split("-").map(Number);

		return Array.from({ length: last - first + 1 }, (_, step) => first + step);
	});
}

function formatCpus(cpus) {
	const ranges = [];

	for (const cpu of [...new Set(cpus)].sort((left, right) => left - right)) {
		if (ranges.at(-1)?.last === cpu - 1)
			ranges.at(-1).last = cpu;
		else
			ranges.push({ first: cpu, last: cpu });
	}
	return ranges.map(({ first, last }) => first === last ? first : `${first}-${last}`).join(",");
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

function showOverview([{ json: machine }, { json: pmus }]) {
	const inSockets = pmus.filter((pmu) => isInSockets(pmu, machine));
	const others = pmus.filter((pmu) => !isInSockets(pmu, machine));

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
		element("div", { className: "cards" },
			machine.topology.map((socket) => socketCard(socket, inSockets)),
			others.length && card("Whole machine", "", others, () => true)));
	showPmuChoices(pmus);
}

export function showMachine(name) {
	const get = (signal) => Promise.all(["", "pmus"].map((route) => askAbout(name, route, {}, signal)));

	overviewLoader.load(get, showOverview);
}
