# The report's benchmark, and the manual's figures.
.PHONY: bench-report figures plan-figures

bench-report: $(BUILD)/lpcp
	$(PYTHON) tests/bench/report.py $(BUILD)/lpcp $(CASES)

figures: plan-figures
	$(PYTHON) scripts/findings.py $(BUILD)/lpcp $(BUILD)/findings

plan-figures: $(BUILD)/lpcp
	$(PYTHON) scripts/plan_findings.py $(BUILD)/lpcp $(BUILD)/findings '$(DATA)'
