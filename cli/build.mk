# The pages' HTML, CSS and JavaScript, as arrays in the command: html/gap.js is asset_gap_js.
# The corpus's census is one too.

ASSETS := $(sort $(wildcard $(addprefix cli/report/html/*.,html css js))) corpus/programs/census.json
TOOL_SOURCES += build/assets.c

build/assets.c: $(ASSETS) cli/build.mk
	@mkdir -p $(@D)
	@for file in $(ASSETS); do \
	    echo "const unsigned char asset_$$(basename $$file | tr . _)[] = {"; \
	    od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/&,/g'; \
	    echo '0};'; \
	done > $@
