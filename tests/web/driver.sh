# shellcheck shell=bash
# Drives headless Chromium through ChromeDriver's WebDriver protocol. Needs service.sh.

# shellcheck disable=SC2034
readonly key_enter='\ue007' key_escape='\ue00c' key_down='\ue015' key_tab='\ue004'

# webdriver PATH JSON: posts to the session, and prints the reply's value.
webdriver() {
	local reply
	reply=$(ask -H 'Content-Type: application/json' --data-binary "$2" "$session$1")
	jq -e '.value | type != "object" or (has("error") | not)' <<<"$reply" >/dev/null ||
		fail "WebDriver $1: $(jq -r .value.message <<<"$reply")"
	jq -rc .value <<<"$reply"
}

# The sandbox cannot start as root or in most containers; only our own page is loaded.
start_browser() {
	TMPDIR=$PWD chromedriver --port=0 >driver.log 2>&1 &
	session=http://127.0.0.1:$(await_line driver.log '.*successfully on port ([0-9]+).*')/session
	session+=/$(webdriver '' '{"capabilities": {"alwaysMatch": {
		"goog:loggingPrefs": {"browser": "SEVERE"},
		"goog:chromeOptions": {"args": ["--headless=new", "--no-sandbox", "--disable-gpu",
			"--disable-dev-shm-usage", "--no-proxy-server", "--disable-component-update",
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]}}}}' |
		jq -r .sessionId)
	trap 'ask -X DELETE -o /dev/null "$session" || true; clean_up' EXIT
}

devtools() {
	webdriver /goog/cdp/execute "{\"cmd\": \"$1\", \"params\": $2}"
}

set_window() {
	devtools Emulation.setDeviceMetricsOverride \
		"{\"width\": $1, \"height\": $2, \"deviceScaleFactor\": 1, \"mobile\": false}" >/dev/null
}

set_scheme() {
	devtools Emulation.setEmulatedMedia \
		"{\"features\": [{\"name\": \"prefers-color-scheme\", \"value\": \"$1\"}]}" >/dev/null
}

# Loads the address afresh, as for someone who was sent the link.
visit() {
	webdriver /url '{"url": "about:blank"}' >/dev/null
	webdriver /url "$(jq -n --arg url "$1" '{$url}')" >/dev/null
}

# Prints the value of a JavaScript expression, in which text(SELECTOR) is what a user sees.
evaluate() {
	webdriver /execute/sync "$(jq -n --arg code "$1" '{args: [], script: "
		const all = (selector) => [...document.querySelectorAll(selector)];
		const text = (selector) => all(selector).filter((part) => part.checkVisibility())
			.map((part) => part.innerText.trim().replace(/\\s+/g, \" \")).join(\"|\");
		return \($code);"}')"
}

# expect EXPRESSION VALUE: waits until the expression has that value.
expect() {
	local found deadline=$((SECONDS + 60))
	until found=$(evaluate "$1") && [[ $found == "$2" ]]; do
		((SECONDS < deadline)) || fail "$1 is '$found', not '$2'"
		sleep 0.1
	done
}

# Types into whatever has the focus. The text is a JSON string without its quotes.
press() {
	webdriver /actions "$(jq -n --argjson text "\"$1\"" '{actions: [{type: "key", id: "keyboard",
		actions: [$text | split("")[] | {type: ("keyDown", "keyUp"), value: .}]}]}')" >/dev/null
}

click() {
	local part
	expect "all('$1').length > 0" true
	part=$(webdriver /element "$(jq -n --arg value "$1" '{using: "css selector", $value}')")
	webdriver "/element/$(jq -r '.[]' <<<"$part")/click" '{}' >/dev/null
}

go_back() {
	webdriver /back '{}' >/dev/null
}

save_screenshot() {
	devtools Page.captureScreenshot '{}' | jq -r .data | base64 -d >"$1"
}
