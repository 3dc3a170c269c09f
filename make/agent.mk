# The site agent, which lpcp-flow carries within it. It is linked statically, so that a site needs
# nothing; the sanitizers cannot be, and their agent runs only on this machine.
AGENT_OBJECTS := $(call objects,src/flow/agent) $(patsubst %,$(BUILD)/objects/src/%.o, \
    flow/link/message flow/link/channel flow/link/transfers flow/blobs flow/files workflow/pool \
    workflow/formats/java_properties base/array base/error base/file base/text)
AGENT_IMAGE_OBJECT := $(BUILD)/objects/src/flow/link/agent_image.o

$(call objects,src/flow/agent): | $(BUILD)/found/flow

$(BUILD)/lpcp-agent: $(AGENT_OBJECTS)
	$(CC) $(ALL_CFLAGS) $(ALL_LDFLAGS) $(if $(SANITIZER_OBJECTS),,-static -s) $^ $(SODIUM_LIBS) \
	    -lm -o $@

$(AGENT_IMAGE_OBJECT): $(BUILD)/lpcp-agent
$(AGENT_IMAGE_OBJECT): private ALL_CPPFLAGS += -Wa,-I$(BUILD)

LINK_DRIVER := $(BUILD)/tests/drive_link

$(LINK_DRIVER): $(BUILD)/objects/tests/flow_e2e/programs/drive_link.o $(FLOW_CORE_OBJECTS)
	@mkdir -p $(@D)
	$(LINK_FLOW)

test-programs test-flow-e2e: $(LINK_DRIVER)

.PHONY: test-ssh

test-ssh: packages-ssh
	@$(MAKE) $(PARALLEL) flow $(LINK_DRIVER)
	$(PYTEST) -n $(TEST_PROCESSES) tests/ssh
