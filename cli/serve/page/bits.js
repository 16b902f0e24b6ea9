// An encoding's fields, drawn over the bits of its config words.

import { code, element, table } from "./dom.js";

export const WORDS = ["config", "config1", "config2", "config3", "config4"];
const HUES = [215, 25, 145, 290, 50, 180, 340, 95];

export const narrowWindow = matchMedia("(max-width: 1000px)");

// Words have 64 bits, more than a Number holds.
const hasBit = (word, bit) => (BigInt(word) >> BigInt(bit) & 1n) === 1n;
const isSet = (field) => BigInt(field.value) !== 0n;

// Where fields overlap, one with a value is drawn before one without.
function colouredFields(encoding) {
	const fields = [...encoding.fields.filter(isSet), ...encoding.fields.filter((field) => !isSet(field))];

	return fields.map((field, position) => ({ ...field, hue: HUES[position % HUES.length] }));
}

function painted(part, field) {
	if (field && isSet(field))
		part.style.setProperty("--hue", field.hue);
	return part;
}

function fieldLabels(owners) {
	const runs = [];

	for (const field of owners) {
		if (runs.length && runs.at(-1).field === field)
			runs.at(-1).length++;
		else
			runs.push({ field, length: 1 });
	}
	return runs.map(({ field, length }) => {
		const label = element("span", field && { className: "field", title: field.name }, field?.name);

		label.style.gridColumn = `span ${length}`;
		return painted(label, field);
	});
}

function bitRow(word, fields, highest, width) {
	const bits = Array.from({ length: width }, (_, step) => highest - step);
	const owners = bits.map((bit) => fields.find((field) => hasBit(field.mask, bit)));
	const cell = (bit, step) => painted(element("span", {
		className: hasBit(word, bit) ? "bit set" : "bit",
		title: `bit ${bit}: ${owners[step]?.name ?? "in no field"}`,
	}, hasBit(word, bit) ? "1" : "0"), owners[step]);
	const position = (bit) =>
		element("span", { className: "position" }, (bit % 8 === 0 || bit === highest) && String(bit));
	const row = element("div", { className: "bits", ariaHidden: "true" },
		fieldLabels(owners), bits.map(cell), bits.map(position));

	row.style.setProperty("--bits", width);
	return row;
}

// Rows above the highest bit that is set are left out.
function wordFigure(name, word, fields) {
	const width = narrowWindow.matches ? 16 : 32;
	const length = Math.max(32, BigInt(word).toString(2).length);
	const rows = [];

	for (let highest = width - 1; highest - width + 1 < length; highest += width)
		rows.unshift(bitRow(word, fields, highest, width));
	return element("figure", { className: "word" },
		element("figcaption", {}, `${name} = `, code(word)), rows);
}

function fieldRow(field) {
	return [
		[painted(element("span", { className: "swatch" }), field), field.name],
		code(field.value),
		code(`${field.word}:${field.bits}`),
	];
}

export function drawFields(encoding) {
	const fields = colouredFields(encoding);
	const unset = fields.filter((field) => !isSet(field));

	return [
		WORDS.filter((name) => encoding[name]).map((name) =>
			wordFigure(name, encoding[name], fields.filter((field) => field.word === name))),
		fields.some(isSet) && table(["Field", "Value", "Bits"], fields.filter(isSet).map(fieldRow)),
		unset.length && element("p", {},
			element("small", {}, `Left at 0: ${unset.map((field) => field.name).join(", ")}`)),
	];
}
