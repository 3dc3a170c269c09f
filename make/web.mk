# The console's page, which lpcp-flow embeds, and its tests in a browser.
WEB := src/console/web
BROWSER_TESTS := tests/console/browser

WEB_FILES := $(addprefix $(BUILD)/web/,index.html console.js console.css icon.svg)
WEB_SOURCES := $(shell find $(WEB)/src -type f) $(WEB)/bundle.js $(WEB)/tsconfig.json
WEB_PACKAGES := $(WEB)/node_modules/.package-lock.json
WEB_TOOLS := $(WEB)/node_modules/.bin
PRETTIER = $(WEB_TOOLS)/prettier --config $(WEB)/.prettierrc --log-level warn \
    $(WEB)/src $(WEB)/*.js $(WEB)/index.html $(BROWSER_TESTS)
# One file at a time: make test-browser BROWSER_SUITES=journey
BROWSER_SUITES ?= $(patsubst $(BROWSER_TESTS)/%.test.ts,%,$(wildcard $(BROWSER_TESTS)/*.test.ts))

.PHONY: web lint-web format-web test-browser

web: $(WEB_FILES)

$(WEB_PACKAGES): $(WEB)/package-lock.json | $(BUILD)/found/web
	cd $(WEB) && npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
	@touch $@

$(BUILD)/web/console.js: $(WEB_SOURCES) $(WEB_PACKAGES)
	node $(WEB)/bundle.js $(@D)

# The bundler writes both.
$(BUILD)/web/console.css: $(BUILD)/web/console.js
	@touch -c $@

$(BUILD)/web/index.html $(BUILD)/web/icon.svg: $(BUILD)/web/%: $(WEB)/%
	@mkdir -p $(@D)
	cp $< $@

lint-web: $(WEB_PACKAGES)
	@$(WEB_TOOLS)/tsc --project $(WEB)
	@$(WEB_TOOLS)/tsc --project $(BROWSER_TESTS)
	@$(WEB_TOOLS)/eslint --config $(WEB)/eslint.config.js --max-warnings 0 $(WEB)/src $(BROWSER_TESTS)
	@$(PRETTIER) --check

format-web: $(WEB_PACKAGES)
	@$(PRETTIER) --write

# SCREENSHOTS=DIR saves a picture of each screen.
test-browser: $(BUILD)/found/browser $(WEB_PACKAGES) flow $(BUILD)/lpcp
	@$(WEB_TOOLS)/esbuild $(BROWSER_SUITES:%=$(BROWSER_TESTS)/%.test.ts) --bundle --platform=node \
	    --packages=external --external:playwright-core --sourcemap=inline --log-level=warning \
	    --out-extension:.js=.cjs --outdir=$(BUILD)/browser-tests
	LPCP_BUILD=$(BUILD) NODE_PATH=$(WEB)/node_modules node --enable-source-maps --test \
	    --test-concurrency=2 $(BROWSER_SUITES:%=$(BUILD)/browser-tests/%.test.cjs)
