// The panel beside the list, and what it shows of both events and metrics.

import { narrowWindow } from "./bits.js";
import { parseCpus } from "./cpus.js";
import { byId, choose, code, element, fill, option, problem, table, wrappable } from "./dom.js";
import { askAbout, Loader } from "./service.js";
import { linkTo } from "./state.js";

const COPIED_NOTICE_MS = 1500;

const body = byId("detail-body");
const loader = new Loader(byId("detail"), (message) => fill(body, problem(message)));
let redraw = () => {};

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

export function snippet(id, title, text) {
	const source = element("pre", { id, tabIndex: -1 }, text && wrappable(text));
	const button = element("button", { type: "button", title: `Copy the ${title}`, ariaLive: "polite" }, "Copy");

	button.addEventListener("click", () => copy(button, source));
	return text && [element("h3", {}, title), element("div", { className: "snippet" }, source, button)];
}

// The long description often begins with the short one.
export function describe({ description, long_description: longer }) {
	const texts = longer?.startsWith(description) ? [longer] : [description, longer];

	return texts.map((text) => text && element("p", { className: "description" }, text));
}

// A PMU that counts for the whole host belongs to no socket, wherever it opens.
function socketsOf(open, { topology, pmus }) {
	const own = pmus.find(({ name }) => name === open.pmu)?.socket ?? null;
	const cpus = new Set(parseCpus(open.cpus ?? ""));

	if (own !== null)
		return String(own);
	if (open.domain === "host")
		return "all";
	return topology.filter((socket) => parseCpus(socket.cpus).some((cpu) => cpus.has(cpu)))
		.map(({ socket }) => socket).join(", ");
}

// A GPU's event may add up several counters, and a time such as duration_time opens nothing.
function placeOf({ block, index, count = 1, cpus }) {
	if (!block)
		return cpus && code(cpus);
	return count > 1 ? `${block} counters ${index}-${index + count - 1}` : `${block} counter ${index}`;
}

export function opensTable(opens, machine) {
	const row = (open) => [open.pmu, open.type?.toString(), socketsOf(open, machine), placeOf(open)];

	return element("div", { id: "opens" },
		table(["PMU", "Type", "Socket", "CPUs"], opens.map(row)));
}

function showPlacement({ scope, cpus }) {
	choose(byId("scope"), scope);
	byId("cpus").value = cpus;
}

async function askOfMachine(name, signal) {
	const [{ json: machine }, { json: pmus }] =
		await Promise.all(["", "pmus"].map((route) => askAbout(name, route, {}, signal)));

	return { ...machine, pmus };
}

// draw gets what get gave, and the machine with its PMUs. The panel is emptied first, so
// that nothing of the earlier question can be read or copied under the new title.
export function showDetail(state, { title, canPlace, get, draw }) {
	const getAll = (signal) => Promise.all([get(signal), askOfMachine(state.machine, signal)]);

	redraw = () => {};
	fill(byId("title"), title);
	fill(body);
	byId("placement").hidden = !canPlace;
	showPlacement(state);
	loader.load(getAll, ([answer, machine]) => {
		fill(byId("scope"), option("", "Whole machine"),
			machine.topology.map(({ socket }) => option(`socket:${socket}`, `Socket ${socket}`)));
		choose(byId("scope"), state.scope);
		redraw = () => fill(body, draw(answer, machine));
		redraw();
	});
}

export function closeDetail() {
	loader.cancel();
	redraw = () => {};
	fill(body);
}

function place(event) {
	const link = linkTo({ scope: byId("scope").value, cpus: byId("cpus").value.replace(/\s/g, "") });

	event.preventDefault();
	if (link !== linkTo({}))
		location.replace(link);
}

byId("placement").addEventListener("change", place);
byId("placement").addEventListener("submit", place);
narrowWindow.addEventListener("change", () => redraw());
