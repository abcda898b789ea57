# SPDX-License-Identifier: GPL-2.0 OR MIT
# Examples, test programs and benchmarks: tools/X/Y.c becomes $(BUILD)/X/Y.

programs = $(patsubst tools/%.c,$(BUILD)/%,$(wildcard $(1)))
# The sources in a folder that are not programs go into each of its programs.
shared_objects = $(call objects,$(filter-out %_test.c %_bench.c %_fuzz.c,$(wildcard $(1)/*.c)))

EXAMPLES := $(call programs,tools/examples/*.c)
TESTS := $(call programs,tools/testing/*/*_test.c)
FUZZERS := $(call programs,tools/testing/fuzz/*_fuzz.c)
BENCHES := $(call programs,tools/bench/*_bench.c)

$(BUILD)/obj/tools/testing/%.o $(BUILD)/obj/tools/bench/%.o: OWN_FLAGS += \
	-Itools/testing -Itools/testing/support
$(BUILD)/obj/tools/testing/lib/%.o: OWN_FLAGS += $(ENGINE_FLAGS)
$(BUILD)/obj/tools/testing/fuzz/%.o: OWN_FLAGS += $(ENGINE_FLAGS) -Itools/omegactl $(CTL_CFLAGS)

.PHONY: examples tests device-tests fuzzers benches
examples: $(EXAMPLES)
tests: $(TESTS)
device-tests: $(filter $(BUILD)/testing/device/%,$(TESTS))
fuzzers: $(FUZZERS)
benches: $(BENCHES)

$(EXAMPLES): $(BUILD)/%: $(BUILD)/obj/tools/%.o $(BUILD)/libomega.a
	$(link)

$(BENCHES): $(BUILD)/%: $(BUILD)/obj/tools/%.o $(call shared_objects,tools/bench) \
		$(BUILD)/libomega.a
	$(link)

# The simulator is timed against the naive one of the tests.
$(filter $(BUILD)/bench/sim_% %/lanes_bench,$(BENCHES)): \
	$(call objects,tools/testing/support/sim_call.c tools/testing/models/sim_naive.c)

$(BUILD)/bench/waiting_bench: $(call objects,tools/testing/support/all_to_all.c)

# omegactl without its main(), for the fuzzers of its parsers.
$(BUILD)/omegactl.a: $(filter-out %/main.o,$(CTL_OBJS))
	$(archive)

$(FUZZERS): $(BUILD)/%: $(BUILD)/obj/tools/%.o $(call shared_objects,tools/testing/fuzz) \
		$(call objects,tools/testing/support/random_call.c) $(BUILD)/omegactl.a $(BUILD)/libomega.a
	$(call link,-fsanitize=fuzzer $(CTL_LIBS))

$(BUILD)/testing.a: $(call objects,$(wildcard tools/testing/support/*.c tools/testing/models/*.c))
	$(archive)

.SECONDEXPANSION:
$(TESTS): $(BUILD)/%: $(BUILD)/obj/tools/%.o $$(call shared_objects,tools/$$(*D)) \
		$(BUILD)/testing.a $(BUILD)/libomega.a
	$(link)
