# Files that are compiled in, so that a program needs nothing beside it.
GENERATED := $(BUILD)/generated

# What must wait for the files that src/NAME.c includes.
users_of = $(BUILD)/objects/src/$(1).o $(BUILD)/tidy/src/$(1).c.passed

$(call users_of,report/pages/page): $(GENERATED)/page_css.inc
$(call users_of,flow/site_check): $(GENERATED)/site_check_sh.inc
$(call users_of,flow/task_types): $(GENERATED)/configured_job_sh.inc
$(call users_of,run/slurm/batch_script): $(patsubst %,$(GENERATED)/%.inc,$(wildcard slurm/*.sh))

AS_C_BYTES = mkdir -p $(@D) && od -An -v -td1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$(GENERATED)/%_css.inc: src/report/pages/%.css
	$(AS_C_BYTES)

$(GENERATED)/%_sh.inc: src/flow/%.sh
	$(AS_C_BYTES)

# As lists of lines, which `lpcp submit` fills in.
$(GENERATED)/slurm/%.inc: slurm/%
	@mkdir -p $(@D)
	sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&",/' $< >$@

# The assembler reads these, which are large.
AGENT_IMAGE := $(BUILD)/objects/src/flow/link/agent_image.o
CONSOLE_FILES := $(BUILD)/objects/src/console/embedded.o

$(AGENT_IMAGE): $(BUILD)/lpcp-agent
$(CONSOLE_FILES): $(wildcard src/console/built_in/*) $(WEB_FILES)
$(AGENT_IMAGE) $(CONSOLE_FILES): private ALL_CPPFLAGS += -Wa,-I$(BUILD)
