# The library's two forms.
SONAME := liblpcp.so.0
OBJCOPY ?= objcopy

.PHONY: library

library: $(BUILD)/liblpcp.a $(BUILD)/liblpcp.so

# Joined into one object, the library's inner names can be made local, and so clash with none of
# its user's.
$(BUILD)/liblpcp.a: $(LIBRARY_OBJECTS) make/library.mk
	$(LD) -r $(LIBRARY_OBJECTS) -o $(BUILD)/objects/lpcp.o
	$(OBJCOPY) --wildcard --keep-global-symbol='lpcp_*' $(BUILD)/objects/lpcp.o
	$(RM) $@
	$(AR) rcs $@ $(BUILD)/objects/lpcp.o

$(BUILD)/liblpcp.so: $(LIBRARY_OBJECTS)
	$(CC) -shared -Wl,-soname,$(SONAME) $(ALL_CFLAGS) $(ALL_LDFLAGS) $^ $(LIBRARY_LIBS) \
	    -o $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@
