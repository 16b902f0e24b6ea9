#include "cli/serve/assets.h"

#include <string.h>

#include "cli/records/json.h"

static const struct {
	const char *extension;
	const char *type;
} media_types[] = {
	{ ".css", "text/css; charset=utf-8" },
	{ ".html", "text/html; charset=utf-8" },
	{ ".js", "text/javascript; charset=utf-8" },
	{ ".json", "application/json" },
	{ ".svg", "image/svg+xml" },
};

const struct asset *find_asset(const char *path)
{
	if (!strcmp(path, "/"))
		path = "/index.html";
	else if (!strcmp(path, "/v1/openapi.json"))
		path = "/openapi.json";
	for (const struct asset *asset = assets; *path == '/' && asset->name; asset++) {
		if (!strcmp(asset->name, path + 1))
			return asset;
	}
	return NULL;
}

const char *media_type_of(const struct asset *asset)
{
	for (size_t i = 0; i < COUNT_OF(media_types); i++) {
		if (!strcmp(strrchr(asset->name, '.'), media_types[i].extension))
			return media_types[i].type;
	}
	return "application/octet-stream";
}
