// The top-down tree: where the pipeline's slots go, from four causes down to fine ones.

import { element, hint, tag } from "./dom.js";
import { metricLink } from "./specs.js";
import { linkTo } from "./state.js";

// Each source has a tree of its own, and on a hybrid machine one for each kind of core.
function parentOf(metric, metrics) {
	const named = metrics.filter(({ name, source, level }) =>
		name === metric.parent && source === metric.source && level < metric.level);

	return named.find(({ pmu }) => pmu === metric.pmu) ?? named[0];
}

// Gives a node for each metric that has a level: the metric, its parent and its children.
function nodesOf(all) {
	const metrics = all.filter((metric) => metric.level);
	const nodes = new Map(metrics.map((metric) => [metric, { metric, children: [] }]));

	for (const node of nodes.values()) {
		node.parent = nodes.get(parentOf(node.metric, metrics));
		node.parent?.children.push(node);
	}
	return [...nodes.values()];
}

const label = ({ metric }) => [metricLink(metric.name), metric.unavailable && [" ", tag("unusable")]];

function branches(nodes, openLevels) {
	const branch = (node) => element("li", {}, !node.children.length ? label(node) :
		element("details", { open: openLevels > 0 },
			element("summary", {}, label(node)), branches(node.children, openLevels - 1)));

	return element("ul", { className: "tree" }, nodes.map(branch));
}

export function drawTrees(metrics) {
	const roots = nodesOf(metrics).filter((node) => !node.parent);
	const titleOf = ({ metric }) => [metric.source, metric.pmu].filter(Boolean).join(" · ");
	const card = (title) => element("section", { className: "card" },
		element("h3", {}, title), branches(roots.filter((root) => titleOf(root) === title), 1));

	return roots.length ? element("div", { className: "cards" }, [...new Set(roots.map(titleOf))].map(card))
		: hint("This machine has no top-down metrics.");
}

// The overview stays while the search changes, and its links must not bring an earlier one back.
export function relinkTrees(overview) {
	for (const link of overview.querySelectorAll(".tree a"))
		link.href = linkTo({ metric: link.textContent });
}

// The path from the root down to the metric, and the metric's children.
export function drawPlaceInTree({ name, pmu }, metrics) {
	const own = nodesOf(metrics).find(({ metric }) => metric.name === name && metric.pmu === pmu);
	const nested = (title, below) => element("ul", { className: "tree" }, element("li", {}, title, below));

	if (!own?.parent && !own?.children.length)
		return null;
	let tree = nested(element("strong", {}, name), own.children.length && branches(own.children, 0));

	for (let node = own.parent; node; node = node.parent)
		tree = nested(label(node), tree);
	return [element("h3", {}, "In the top-down tree"), tree];
}
