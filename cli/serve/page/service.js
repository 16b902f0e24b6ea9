// Asking the service.

// Gives the JSON, and how many records there are on all pages. Throws the service's message.
export async function ask(path, parameters, signal) {
	let response;

	try {
		response = await fetch(`v1/${path}?${new URLSearchParams(parameters)}`, { signal });
	} catch {
		throw new Error("The service does not answer. Is pmucat serve still running?");
	}
	const json = await response.json().catch(() => null);

	if (!response.ok || json === null)
		throw new Error(json?.error?.message ?? `The service failed with status ${response.status}.`);
	return { json, total: Number(response.headers.get("X-Total-Count")) };
}

export function askAbout(machine, route, parameters, signal) {
	return ask(`machines/${encodeURIComponent(machine)}/${route}`, parameters, signal);
}

// Fills one part of the page. A new load cancels the one before, so that a slow answer
// never lands on a newer question.
export class Loader {
	#part;
	#showFailure;
	#controller;

	constructor(part, showFailure) {
		this.#part = part;
		this.#showFailure = showFailure;
	}

	async load(get, show) {
		this.#controller?.abort();
		this.#controller = new AbortController();
		const { signal } = this.#controller;

		this.#part.ariaBusy = "true";
		try {
			const answer = await get(signal);

			if (!signal.aborted)
				show(answer);
		} catch (error) {
			if (!signal.aborted)
				this.#showFailure(error.message);
		}
		if (!signal.aborted)
			this.#part.ariaBusy = "false";
	}
}
