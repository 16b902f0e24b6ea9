// Building elements. Strings only ever become text nodes, so no input can be markup.

export const byId = (id) => document.getElementById(id);

// Children may be nested arrays; those that are false, empty or missing are left out.
export function fill(parent, ...children) {
	parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
	return parent;
}

export function element(tag, properties = {}, ...children) {
	return fill(Object.assign(document.createElement(tag), properties), children);
}

// The text in parts, so that a line may end after a comma or an equals sign.
export const wrappable = (text) => text.split(/(?<=[,=])(?=.)/).map((part, position) =>
	[position > 0 && element("wbr"), part]);

// Lists of CPUs and terms wrap after a comma, not within a range. A term that is too long for
// a line wraps before its value.
export function code(text) {
	return element("code", {}, text.split(/(?<=,)/).map((part) => element("span", {}, wrappable(part))));
}

// The service's messages put commands in backticks.
export function withCode(text) {
	return text.split(/`([^`]+)`/).map((part, position) => position % 2 ? element("code", {}, part) : part);
}

export const hint = (text) => element("p", { className: "hint" }, withCode(text));
export const tag = (text) => element("span", { className: "tag" }, text);
export const warning = (text) => element("p", { className: "warning" }, withCode(text));
export const problem = (text) => element("p", { className: "problem", role: "alert" }, text);

export const option = (value, text = value) => element("option", { value }, text);

// A link may name what is not on offer; the menu must still tell the truth.
export function choose(select, value) {
	if (![...select.options].some((each) => each.value === value))
		select.append(option(value));
	select.value = value;
}

export function counted(number, noun) {
	return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

// From pairs of a name and a value, less those without a value.
export function facts(pairs) {
	const known = pairs.filter(([, value]) => value);

	return element("dl", {}, known.map(([name, value]) =>
		element("div", {}, element("dt", {}, name), element("dd", {}, value))));
}

// It scrolls by itself in a narrow window.
export function table(headings, rows) {
	const row = (cell, values) => element("tr", {}, values.map((value) => element(cell, {}, value)));

	return element("div", { className: "table" },
		element("table", {},
			element("thead", {}, row("th", headings)),
			element("tbody", {}, rows.map((values) => row("td", values)))));
}
