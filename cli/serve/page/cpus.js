// Lists of CPUs, as the service writes them.

// "0-2,8" gives 0, 1, 2 and 8.
export function parseCpus(text) {
	return text.split(",").filter(Boolean).flatMap((range) => {
		const [first, last = first] = range.split("-").map(Number);

		return Array.from({ length: last - first + 1 }, (_, step) => first + step);
	});
}

export function formatCpus(cpus) {
	const ranges = [];

	for (const cpu of [...new Set(cpus)].sort((left, right) => left - right)) {
		if (ranges.at(-1)?.last === cpu - 1)
			ranges.at(-1).last = cpu;
		else
			ranges.push({ first: cpu, last: cpu });
	}
	return ranges.map(({ first, last }) => first === last ? first : `${first}-${last}`).join(",");
}
