// Asking the service.

import { byId } from "./dom.js";

const PATIENCE_MS = 500;
const RETRY_MS = 1000;

// A failure that is not the question's fault, and may pass.
class Outage extends Error {}

// Gives the JSON, and how many records there are on all pages. Throws the service's message.
export async function ask(path, parameters, signal) {
	let response, text, json;

	try {
		response = await fetch(`v1/${path}?${new URLSearchParams(parameters)}`, { signal });
		text = await response.text();
	} catch {
		throw new Outage("The service does not answer. Is pmucat serve still running? Trying again…");
	}
	try {
		json = JSON.parse(text);
	} catch {
		json = null;
	}
	if (response.ok && json !== null)
		return { json, total: Number(response.headers.get("X-Total-Count")) };
	const message = json?.error?.message ?? `The service failed with status ${response.status}.`;

	throw response.status >= 500 ? new Outage(message) : new Error(message);
}

export function askAbout(machine, route, parameters, signal) {
	return ask(`machines/${encodeURIComponent(machine)}/${route}`, parameters, signal);
}

// The one record of encode, explain or decode, which may be a refusal.
export async function askOfSpec(machine, route, parameters, signal) {
	return (await askAbout(machine, route, parameters, signal)).json[0];
}

const overdue = new Set();

function markOverdue(signal, isOverdue) {
	if (isOverdue)
		overdue.add(signal);
	else
		overdue.delete(signal);
	byId("waiting").textContent = overdue.size ? "Waiting for the service…" : "";
}

// Fills one part of the page. A new load cancels the one before, so that a slow answer
// never lands on a newer question. After an outage it asks again until it has an answer.
export class Loader {
	#part;
	#showFailure;
	#controller;

	constructor(part, showFailure) {
		this.#part = part;
		this.#showFailure = showFailure;
	}

	cancel() {
		this.#controller?.abort();
	}

	// Resolves after the first try: to what get gave, or to undefined if that is not shown.
	load(get, show) {
		this.cancel();
		this.#controller = new AbortController();
		this.#part.ariaBusy = "true";
		return this.#attempt(get, show, this.#controller.signal);
	}

	async #attempt(get, show, signal, shownFailure) {
		const timer = setTimeout(markOverdue, PATIENCE_MS, signal, true);

		try {
			const answer = await get(signal);

			signal.throwIfAborted();
			show(answer);
			return answer;
		} catch (error) {
			if (!signal.aborted && error.message !== shownFailure)
				this.#showFailure(error.message);
			if (!signal.aborted && error instanceof Outage)
				setTimeout(() => this.#attempt(get, show, signal, error.message), RETRY_MS);
			return undefined;
		} finally {
			clearTimeout(timer);
			markOverdue(signal, false);
			if (!signal.aborted)
				this.#part.ariaBusy = "false";
		}
	}
}
