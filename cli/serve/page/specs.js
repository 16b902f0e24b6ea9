// Telling a spec from the words of a search, and linking to events and metrics.

import { code, element, problem, withCode } from "./dom.js";
import { linkTo } from "./state.js";

// A config, or terms with no PMU: decode takes these, but encode does not.
export const isBareValue = (text) => /^\s*(0x|[\w.-]+=[^/]*$)/i.test(text);

// "read" is also the raw event 0xead, so a raw event needs a digit to count as one here.
export const isRawOnlyByChance = (text) => /^r[a-f]+$/i.test(text);

// EVENT.UMASK means one event, and is not a search for its words.
export const isWrittenAsName = (text) => /^\S+\.\S+$/.test(text);

export function isWrittenAsSpec(text) {
	return isBareValue(text) || /[{}=]/.test(text) || /^\S*[/:,]\S*$/.test(text) ||
		/^r(0x)?[\da-f]+$/i.test(text) && !isRawOnlyByChance(text);
}

export const eventLink = (spec, text = spec) => element("a", { href: linkTo({ event: spec }) }, code(text));
export const metricLink = (name, text = name) => element("a", { href: linkTo({ metric: name }) }, code(text));

// The name of a match from decode, with the terms that it needs to give the same config.
export function specOfMatch({ name, pmu, spec, added_terms: terms }) {
	return terms ? `${pmu}/${name},${terms}/` : spec || name;
}

// The spec with one of its words replaced; or the right word alone, if it has no such word.
function corrected(spec, wrong, right) {
	const literal = wrong.replace(/\W/g, "\\$&");
	const word = new RegExp(`(?<![\\w.-])${literal}(?![\\w.-])`);

	return word.test(spec) ? spec.replace(word, () => right) : right;
}

// A message such as "unknown event 'cylces'; did you mean 'cycles'?", with links for its
// suggestions. They replace the last word that is quoted before them.
export function withSuggestions(message, spec, link = eventLink) {
	const [, before, wrong, suggestions, after] =
		message.match(/^(.*'([^']*)'[^']*; did you mean )('.*?')(\?.*)$/s) ?? [];
	const linked = (part, position) => position % 2 ? link(corrected(spec, wrong, part), part) : part;

	return suggestions ? [before, suggestions.split("'").map(linked), withCode(after)] : withCode(message);
}

export const refusal = ({ spec, error }) => problem(withSuggestions(error.message, spec));
